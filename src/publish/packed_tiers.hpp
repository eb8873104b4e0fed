#pragma once

#include "publish/pack_writer.hpp"

namespace cairn::published {

/// The tiers of a published world while it changes. Chunks are written as they come, and only the lowest nodes stay in
/// memory. The coarser tiers catch up at the end, at a cost that is proportional to the change.
class PackedTiers {
 public:
  PackedTiers(PackWriter& writer, LodRule rule) : writer_(writer), rule_(rule) {}

  /// Starts from a world of the writer's source, in place of an empty one.
  Result<void> load(const WorldState& world);

  struct Column {
    Vec3i place{};
    std::vector<PlacedChunk> chunks{};
  };

  /// Replaces whole columns of full detail.
  Result<void> replace(std::span<const Column> columns);

  /// Returns all the tiers, as they would be had they been built afresh, ready for `PackWriter::write_head`.
  Result<std::vector<Index>> finish(ProgressRange progress);

 private:
  /// The nodes of level 1, by their cells.
  using Tier = std::map<Vec3i, Node, CellOrder>;
  using ChunkMaker = std::function<Result<Chunk>(Vec3i place, const Chunk& before)>;

  /// Replaces the chunks at `places`, and adds the boxes of cells that differ to `changes`.
  Result<void> update(int tier, std::span<const Vec3i> places, const ChunkMaker& make, std::vector<Box>& changes,
                      const ProgressRange* progress = nullptr);
  Result<std::vector<Box>> catch_up(int tier, const Index& below, std::span<const Box> changes,
                                    const ProgressRange& progress);
  Index index_of(int tier) const;

  PackWriter& writer_;
  LodRule rule_;
  std::vector<Tier> tiers_ = std::vector<Tier>(1);
  std::vector<Box> changes_;  // Those of full detail.
};

}  // namespace cairn::published
