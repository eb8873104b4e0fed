#pragma once

#include "publish/block_column.hpp"
#include "publish/sight.hpp"
#include "world/index.hpp"

namespace cairn::published {

/// Chooses what is published of a Minecraft world.
struct Disclosure {
  Box region = Box::everywhere();
  bool keep_hidden = false;
};

/// Turns a column of a Minecraft world into what is published of it.
class ShownColumn {
 public:
  using Facing = std::array<const Border*, kSides.size()>;

  /// The arguments must outlive it.
  ShownColumn(Vec3i place, ColumnSource& source, OpeningFinder& finder, const Disclosure& disclosure)
      : place_(place), source_(source), finder_(finder), disclosure_(disclosure) {}
  ShownColumn(const ShownColumn&) = delete;
  ShownColumn& operator=(const ShownColumn&) = delete;

  /// Reads the column. Call it first.
  Result<void> read();

  const BlockColumn& blocks() const { return *blocks_; }

  /// Works like `Sight::enter`, and returns the column's own borders.
  Result<Borders> look(const Facing& facing);

  /// Returns its chunks, with the source's filler in every hidden cell, and cropped to the region.
  Result<std::vector<PlacedChunk>> chunks(const Facing& facing);

 private:
  Result<Chunk> layer(int y);
  Result<bool> has_roof();
  Result<Chunk> shown_layer(int y, const Facing& facing);

  Vec3i place_;
  ColumnSource& source_;
  OpeningFinder& finder_;
  const Disclosure& disclosure_;

  std::unique_ptr<BlockColumn> blocks_;
  std::map<int, Chunk> layers_;
  int lowest_layer_ = INT_MAX;  // No layer below it has blocks.
  ChunkMask known_{};
  std::optional<Sight> sight_;
};

}  // namespace cairn::published
