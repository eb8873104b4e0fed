#pragma once

#include <optional>

#include "base/file_tree.hpp"

namespace cairn::minecraft {

/// Whether the last part of a name matches one of `patterns`, which are as for `matches`, in any letter case.
bool is_named(std::string_view name, std::string_view patterns);

inline constexpr std::string_view kRegionNames = "*.mca *.mca.gz";

/// Whether a name ends in .mca, or in that and .gz, in any letter case.
inline bool has_region_name(const std::filesystem::path& path) { return is_named(path.string(), kRegionNames); }

/// Prefixes `message` with `path`, unless that is empty or the message already starts with it.
std::string about_file(const std::string& path, std::string_view message);

/// A folder of a save, on disk or in a zip.
struct SaveFolder {
  std::shared_ptr<const FileTree> tree;
  std::string name;  ///< Its name in `tree`.

  /// Returns nothing if `path` is not a readable folder. An empty path is the working folder.
  static std::optional<SaveFolder> on_disk(const std::filesystem::path& path);

  std::string path() const { return tree->path_of(name); }

  /// Returns the folder's name, even if it was given as ".". The root of a zip has the zip's, without the extension.
  std::string leaf() const;

  /// These list the entries directly in it that match `patterns`, sorted by name.
  std::vector<FileTree::Entry> files(std::string_view patterns) const;
  std::vector<SaveFolder> folders(std::string_view patterns = "*") const;
  bool has(std::string_view patterns) const;

  /// On disk these may lie outside `tree`. `beside` returns the sibling whose name is this folder's plus `suffix`.
  std::optional<SaveFolder> parent() const;
  std::optional<SaveFolder> beside(std::string_view suffix) const;
};

}  // namespace cairn::minecraft
