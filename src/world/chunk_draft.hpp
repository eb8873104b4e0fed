#pragma once

#include <array>
#include <memory>

#include "world/brick_draft.hpp"
#include "world/chunk.hpp"

namespace cairn {

/// Builds a chunk. A brick is unpacked when part of it first
/// changes, and the other bricks are copied as they are. As in `Chunk`, only the low bits of positions are used.
class ChunkDraft {
 public:
  ChunkDraft() = default;
  explicit ChunkDraft(Chunk base);

  /// Returns the brick with this `child_number`, unpacked for writing.
  BrickDraft& brick(int number) {
    if (drafts_[number] == nullptr) drafts_[number] = std::make_unique<BrickDraft>(packed_[number]);
    return *drafts_[number];
  }

  Voxel at(Vec3i cell) const {
    const int number = brick_number(cell);
    return drafts_[number] ? drafts_[number]->at(cell_number(cell)) : packed_[number].at(cell_number(cell));
  }

  void set(Vec3i cell, Voxel voxel) { brick(brick_number(cell)).set(cell_number(cell), voxel); }

  /// Puts `voxel`, which may be air, in all of `cells`. This is the cheap way to store many cells of one value.
  void fill(const ChunkMask& cells, Voxel voxel);
  void fill(int number, const BrickMask& cells, Voxel voxel);

  /// Replaces a brick, and packs it at once. `places` holds an index into `palette` for each `cell_number`.
  void assign(int number, const std::array<std::uint8_t, kBrickCells>& places, std::span<const Voxel> palette);
  void assign(int number, const BrickDraft& brick);

  /// Packs a brick that is finished. That frees its draft, so that the next reuses memory that is still in the cache.
  void pack(int number);

  Chunk finish() const;

 private:
  /// Replaces a brick with the one whose record `encode` appends to the words that it is given.
  template <typename Encode>
  void assign_record(int number, const Encode& encode);

  Chunk base_;                                        // Keeps the records of `packed_` alive.
  std::vector<std::vector<std::uint64_t>> assigned_;  // Holds the records that `assign` made.
  std::array<Brick, kChildren> packed_;
  std::array<std::unique_ptr<BrickDraft>, kChildren> drafts_;
};

}  // namespace cairn
