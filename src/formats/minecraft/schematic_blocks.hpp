#pragma once

// Collects a schematic's voxels into chunks, under the memory cap.

#include <unordered_map>

#include "base/error.hpp"
#include "formats/formats.hpp"
#include "formats/minecraft/palette.hpp"
#include "formats/minecraft/section.hpp"
#include "store/world_sink.hpp"
#include "world/chunk_draft.hpp"

namespace cairn::minecraft {

inline double volume_of(Vec3i size) { return 1.0 * size.x * size.y * size.z; }

class SchematicBlocks {
 public:
  /// Reads the voxels from the cell `first` on, up to a section's worth at a time.
  using ReadRun = std::function<Result<void>(std::size_t first, std::span<Voxel> voxels)>;

  /// Each voxel's material must be in `materials` before the voxel is set.
  SchematicBlocks(const Reading& reading, const MaterialInterner& materials)
      : reading_(reading), materials_(materials), sink_({}, reading.options) {}

  /// `voxel` must not be air.
  Result<void> set(Vec3i cell, Voxel voxel);

  /// Sets the solid cells of a box whose cells are ordered with X fastest, then Z, then Y.
  Result<void> fill(Vec3i corner, Vec3i size, const ReadRun& read_run);

  /// Returns how many voxels were overwritten.
  std::uint64_t replaced() const { return replaced_; }

  Result<WorldState> finish(MetadataLeaves metadata);

 private:
  struct OpenChunk {
    ChunkDraft draft;
    std::uint64_t open_bricks = 0;  ///< A bit for each brick that has been unpacked.
  };

  /// Points `brick_` at the brick of `cell`.
  Result<void> open_brick(Vec3i cell);

  /// Passes all the open chunks to the sink. They can be opened again.
  Result<void> pack();

  const Reading& reading_;
  const MaterialInterner& materials_;
  WorldSink sink_;
  std::unordered_map<Vec3i, OpenChunk, CellHash> open_;
  std::uint64_t open_bytes_ = 0;
  BrickDraft* brick_ = nullptr;  // The brick that was last written, at `brick_place_`.
  Vec3i brick_place_{};
  std::uint64_t replaced_ = 0;
  double progress_ = 0;
};

}  // namespace cairn::minecraft
