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
  /// Runs `generator`, whose materials are given, on `cells`, which is a box within one column of chunks. Returns every
  /// chunk that the box touches, from the lowest up.
  static Result<std::vector<Chunk>> generate(const Generator& generator, std::span<const Material> materials,
                                             const Box& cells);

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

  ColumnDraft(const Box& cells, std::span<const Material> materials);

  Part& part(int chunk_y) { return parts_[chunk_y - (bounds_.min.y >> kChunkShift)]; }

  Box bounds_;
  std::span<const Material> materials_;
  std::vector<Part> parts_;
  std::optional<std::uint32_t> unknown_material_;
};

}  // namespace cairn
