#pragma once

#include <memory>
#include <span>
#include <vector>

#include "cairn/generator.hpp"
#include "world/chunk_draft.hpp"

namespace cairn {

/// Implements `ColumnWriter`. Runs of one value are collected in masks, and written to the bricks once, at the end.
class ColumnDraft {
 public:
  /// Runs `generator` on `cells`, which is a box of `tier` within one column of chunks. `materials` has the voxel for
  /// each of its materials. Returns every chunk that the box touches, from the lowest up.
  static Result<std::vector<Chunk>> generate(const Generator& generator, std::span<const Voxel> materials,
                                             const Box& cells, int tier = 0);

 private:
  friend class ColumnWriter;

  struct PendingFill {
    Voxel voxel;
    ChunkMask cells;
  };

  /// One chunk. Its pending fills never overlap, and override its draft.
  struct Part {
    ChunkDraft draft;
    std::vector<PendingFill> fills;

    void put(int x, int z, std::uint32_t ys, Voxel voxel, bool as_fill);
    Chunk finish();
  };

  ColumnDraft(const Box& cells, int tier, std::span<const Voxel> materials);

  Voxel voxel_of(Substance substance);

  Part& part(int chunk_y) { return parts_[chunk_y - (bounds_.min.y >> kChunkShift)]; }

  Box bounds_;
  int tier_;
  std::span<const Voxel> materials_;
  std::vector<Part> parts_;
  std::optional<std::uint32_t> unknown_material_;
};

/// Returns the voxel for each of `materials`, in a world that has this very list.
std::vector<Voxel> voxels_of(std::span<const Material> materials);

}  // namespace cairn
