#pragma once

#include <optional>

#include "base/file_tree.hpp"

namespace cairn::minecraft {

/// Whether a file's or folder's own name fits one of `patterns`, which are as for `matches`, in any letter case.
bool is_named(std::string_view name, std::string_view patterns);

inline constexpr std::string_view kRegionNames = "*.mca *.mca.gz";

/// Whether a name ends in .mca, or in that and .gz, in any letter case.
inline bool has_region_name(const std::filesystem::path& path) { return is_named(path.string(), kRegionNames); }

/// `message` after `path`, unless that is empty or the message starts with it.
std::string about_file(const std::string& path, std::string_view message);

/// A folder of a save, on disk or in a zip.
struct SaveFolder {
  std::shared_ptr<const FileTree> tree;
  std::string name;  ///< In `tree`.

  /// None if it is no folder, or cannot be read. An empty path is the working folder.
  static std::optional<SaveFolder> on_disk(const std::filesystem::path& path);

  std::string path() const { return tree->path_of(name); }

  /// Its own name, even if it was given as ".". The top of a zip has the zip's, without the extension.
  std::string leaf() const;

  /// What is directly in it and `is_named` so, in order.
  std::vector<FileTree::Entry> files(std::string_view patterns) const;
  std::vector<SaveFolder> folders(std::string_view patterns = "*") const;
  bool has(std::string_view patterns) const;

  /// On disk these may lie outside `tree`. The second is the folder beside it whose name is its own and `suffix`.
  std::optional<SaveFolder> parent() const;
  std::optional<SaveFolder> beside(std::string_view suffix) const;
};

}  // namespace cairn::minecraft
