#pragma once

#include "formats/minecraft/save_writer/chunk_patch.hpp"
#include "formats/minecraft/save_writer/save_copy.hpp"

namespace cairn::minecraft {

/// Where the files of one dimension are.
struct DimensionFolders {
  std::filesystem::path source;   ///< The save to read from. It may be the draft itself.
  std::filesystem::path regions;  ///< The folder of the blocks' region files, relative to the save.

  /// Returns the folder "entities" or "poi" in the same way. It is none if the save is only a folder of region files.
  std::optional<std::filesystem::path> beside_regions(const char* name) const {
    return regions == "." ? std::nullopt : std::optional(regions.parent_path() / name);
  }
};

/// Writes the edits into the draft's region files, which it copies from the source as it needs them. It stops early,
/// with the conflicts in its result, if there are any.
Result<PatchTotals> patch_regions(const WorldEdits& edits, const PatchSettings& settings,
                                  const DimensionFolders& folders, const SaveDraft& draft,
                                  const ProgressRange& progress);

}  // namespace cairn::minecraft
