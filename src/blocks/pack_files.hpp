#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "base/file_tree.hpp"
#include "blocks/pack_format.hpp"

namespace cairn {

/// Some files of a pack, with its overlays applied.
struct PackExcerpt {
  int format = 0;  ///< As `PackFiles::newest_format`.
  std::map<std::string, Buffer> files{};
};

/// The files of one client jar, resource pack or data pack, zipped or not.
class PackFiles {
 public:
  /// Fails if it has neither assets nor data. Errors from here on start with the pack's name.
  static Result<PackFiles> open(const std::filesystem::path& path);

  /// Opens the pack in `folder` of `tree`. `folder` may be empty.
  static Result<PackFiles> open(std::shared_ptr<const FileTree> tree, const std::string& folder);

  static PackFiles of(PackExcerpt excerpt);

  /// A resource pack has a pack.mcmeta, and a jar has a version.json or neither.
  bool is_client_jar() const { return is_client_jar_; }

  /// Returns the resource pack format that a client jar's game reads, if the jar states it.
  std::optional<PackFormat> game_format() const { return game_format_; }

  /// Returns the major number of the newest format that its files are for, or 0 if it does not say.
  int newest_format() const { return game_format_.value_or(meta_.formats.newest).major; }

  bool has(const std::string& name) const { return names_.contains(name); }

  /// Applies the overlays for that game version over the pack's own files. Call it once, before reading.
  void apply_overlays(std::optional<PackFormat> game);

  /// Returns the sorted names in lower case, as in "assets/minecraft/models/block/stone.json".
  std::vector<std::string> names() const;

  /// Returns nothing if the pack has no such file.
  Result<std::optional<Buffer>> read(const std::string& name, std::uint64_t max_bytes) const;

  /// Returns a file's path for messages.
  std::string path_of(const std::string& name) const;

 private:
  Result<void> read_notes();

  std::shared_ptr<const FileTree> tree_;
  std::shared_ptr<const PackExcerpt> excerpt_;  // It stands in for the tree.
  std::map<std::string, std::string> names_;    // Maps to the name in the tree. No other file is ever opened.
  PackMeta meta_;
  bool is_client_jar_ = false;
  std::optional<PackFormat> game_format_;
};

}  // namespace cairn
