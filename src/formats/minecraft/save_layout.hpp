#pragma once

// Finds the files of a save's dimension, whichever of its folders or files was given.

#include "cairn/io.hpp"
#include "formats/minecraft/save_folder.hpp"

namespace cairn::minecraft {

/// Returns Cairn's name for a dimension, given any of its names or its folder's, as in "nether" for "DIM-1".
std::string dimension_id(const std::string& given);

struct SaveLayout {
  std::string dimension;  ///< Empty if the files' place does not tell.

  /// The folder of `regions`. It is unset for a region file that was given by itself, whose entry then has its path.
  std::optional<SaveFolder> folder;
  std::vector<FileTree::Entry> regions;  ///< Sorted by name.

  std::optional<SaveFolder> entities;  ///< From 1.17 on, the folder of the regions of entities.
  std::optional<SaveFolder> home;      ///< The folder of level.dat and of the data packs.

  std::vector<std::string> dimensions;  ///< All that were found beside it, in sorted order.

  /// For messages: how to choose another dimension. Empty if there is none, or if one was chosen.
  std::string other_dimensions;

  /// `path` is a save's folder or its level.dat, a folder of region files, one of those, a zip, or a folder in a zip.
  static Result<SaveLayout> of(const std::filesystem::path& path, const OpenOptions& options);
  static Result<SaveLayout> of_zip(const std::shared_ptr<const FileTree>& zip, const OpenOptions& options);
};

/// Whether a zip has region files or a level.dat, of any edition.
bool holds_save(const FileTree& zip);

/// Whether `path` is such a zip, or a folder in one, as in "backup.zip/world".
bool is_zipped_save(const std::filesystem::path& path);

/// If `path` is a zip or lies in one, returns that zip and the folder within it.
std::optional<std::pair<std::filesystem::path, std::string>> split_at_zip(const std::filesystem::path& path);

bool is_level_file(const std::filesystem::path& path);

}  // namespace cairn::minecraft
