#pragma once

#include "formats/minecraft/save_plan.hpp"
#include "publish/column_cache.hpp"
#include "publish/packed_tiers.hpp"
#include "publish/shown_column.hpp"

namespace cairn::published {

/// Brings a published Minecraft world up to date with its columns. A first run is an update of an empty world.
struct ColumnUpdate {
  ColumnSource& source;
  const Disclosure& disclosure;
  ColumnCache& cache;
  PackWriter& writer;
  PackedTiers& tiers;
  std::uint64_t memory_cap;

  /// It is told of damage and of the game's version, in a deterministic order. An error stops the update.
  std::function<Result<void>(const minecraft::Omissions&)> report{};

  struct Outcome {
    std::uint64_t chunks_read = 0;
    ChunkCounts counts{};  ///< For the whole world.
    std::vector<Material> materials{};
    std::vector<Index> tiers{};
  };

  /// Reads the columns at `changed`, and any others whose visible cells may have changed with them.
  ///
  /// A column with newly damaged chunks stays as it was published, since the game may be in the middle of writing it.
  /// It is believed once a later run finds the same bytes.
  Result<Outcome> run(std::span<const Vec3i> changed, const ProgressRange& progress) const;
};

}  // namespace cairn::published
