#pragma once

// Collects a schematic's voxels into chunks.

#include <unordered_set>

#include "base/allowance.hpp"
#include "base/error.hpp"
#include "formats/minecraft/section.hpp"
#include "world/world_builder.hpp"

namespace cairn::minecraft {

inline double volume_of(Vec3i size) { return 1.0 * size.x * size.y * size.z; }

class SchematicBlocks {
 public:
  /// Gives the voxels from the cell `first` on, a section's worth at a time.
  using ReadRun = std::function<Result<void>(std::size_t first, std::span<Voxel> voxels)>;

  explicit SchematicBlocks(Allowance& allowance) : allowance_(allowance) {}

  /// `voxel` is not air.
  Result<void> set(Vec3i cell, Voxel voxel);

  /// Sets what is not air of a box whose cells go by X, then Z, then Y. If nothing else will be set, `alone` lets each
  /// layer of chunks be packed when it is done.
  Result<void> fill(Vec3i corner, Vec3i size, bool alone, const ReadRun& read_run);

  /// How many voxels another has taken the place of.
  std::uint64_t replaced() const { return replaced_; }

  Result<Index> finish();

 private:
  Result<void> afford_brick_of(const ChunkDraft& draft);
  Result<void> pack();

  Allowance& allowance_;
  ChunkCollector collector_;
  std::unordered_set<const ChunkDraft*> drafts_;  // Those of the collector, which take `draft_bytes_`.
  std::uint64_t draft_bytes_ = 0;
  const BrickDraft* last_brick_ = nullptr;
  std::uint64_t replaced_ = 0;
  std::vector<PlacedChunk> chunks_;
};

}  // namespace cairn::minecraft
