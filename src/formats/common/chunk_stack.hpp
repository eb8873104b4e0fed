#pragma once

#include <functional>
#include <vector>

#include "formats/formats.hpp"
#include "world/chunk_draft.hpp"

namespace cairn {

/// The chunks above one square of 32 x 32 columns, for formats that store columns from the top down. Depth 0 is the
/// top of the grid, and its floor is y = 0.
class ChunkStack {
 public:
  explicit ChunkStack(int height);

  void set(int x, int z, int depth, Voxel voxel) {
    const int y = height_ - 1 - depth;
    drafts_[y >> kChunkShift].set({x, y, z}, voxel);
  }

  /// Makes the cells from depth `top` up to, not including, `end` solid with no colour.
  void bury(int x, int z, int top, int end) {
    const int low = height_ - end;
    const int high = height_ - 1 - top;
    for (int base = low & -kChunkSize; low <= high && base <= high; base += kChunkSize) {
      buried_[base >> kChunkShift].words[column_number(x, z)] |=
          bit_range(std::max(low - base, 0), std::min(high - base, kChunkSize - 1));
    }
  }

  /// Packs and returns the chunks that are not air.
  std::vector<PlacedChunk> finish(int chunk_x, int chunk_z);

 private:
  int height_;
  std::vector<ChunkDraft> drafts_;
  std::vector<ChunkMask> buried_;
};

constexpr int chunks_across(int cells) { return cells == 0 ? 0 : (cells - 1) / kChunkSize + 1; }

/// Builds the world of a grid that starts at the origin, a stack at a time and in parallel. `fill` is given the stack,
/// and its columns as a box at y = 0.
Result<WorldState> build_stacks(Vec3i size, const std::function<void(ChunkStack&, const Box&)>& fill,
                                std::vector<Material> materials, const Reading& reading);

}  // namespace cairn
