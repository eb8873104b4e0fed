#pragma once

#include <memory>

#include "lod/occupancy.hpp"
#include "world/chunk_draft.hpp"

namespace cairn::lod {

/// Builds the looks of one chunk of parents. docs/lod.md states the rules.
class LooksDraft {
 public:
  /// Starts with the looks of `rest`, but for those of `bricks`, a bit for each `child_number`.
  LooksDraft(const Chunk& rest, std::uint64_t bricks);

  /// Adds the looks of brick `number`, which is at `part` among the tile's parents and has been painted in `parents`.
  /// It also repaints the parents that must stay opaque, and those that water covers.
  void add(const Tile& tile, const Silhouette& silhouette, int part, ChunkDraft& parents, int number);

  Looks finish() const;

 private:
  /// Makes one brick of a channel from `value_at` for each of `cells`, which may return air.
  template <typename ValueAt>
  void set(int channel, int number, const BrickMask& cells, const ValueAt& value_at);

  std::array<std::unique_ptr<ChunkDraft>, Looks::kChannels> channels_;
};

}  // namespace cairn::lod
