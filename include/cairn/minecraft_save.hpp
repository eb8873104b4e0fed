#pragma once

// Writes Minecraft Java Edition's saves.

#include "cairn/io.hpp"

namespace cairn {

/// The save that a world goes into.
struct SaveBase {
  /// Its folder, its level.dat or a zip of it, from 1.13 on. It is only read.
  std::filesystem::path path{};
  /// As in `MinecraftOptions`. By default, the dimension that the world came from, or else the overworld.
  std::string dimension{};
};

struct WrittenSave {
  std::uint64_t changed_chunks = 0;  ///< Columns of 16 x 16 blocks that differ from the base, or that a new save has.
  Losses lost{};
};

/// Writes a copy of `base` with the world's edits in it. `folder` appears whole or not at all.
///
/// If the world was imported from that save, only what was edited since is written, and a block that has also changed
/// in the save is an error. Any other world has all its solid voxels written, at their own coordinates. A save that the
/// game has open is refused with `ErrorCode::busy`.
Result<WrittenSave> write_minecraft_save(const Scene& scene, const std::filesystem::path& folder, const SaveBase& base,
                                         const SaveOptions& options = {});

/// Writes a new save that is empty but for the world, with the spawn beside it. The world keeps its coordinates, unless
/// it must move to fit.
Result<WrittenSave> write_minecraft_save(const Scene& scene, const std::filesystem::path& folder,
                                         const SaveOptions& options = {});

}  // namespace cairn
