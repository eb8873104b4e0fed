#include "lod/ladder.hpp"

#include <map>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "lod/collapse.hpp"
#include "lod/difference.hpp"

namespace cairn {
namespace {

constexpr int kFewestTiers = 4;

Result<Index> tier_above(const Index& below, LodRule rule) {
  CAIRN_ASSIGN(std::vector<Vec3i> parents, below.chunks_in());
  for (Vec3i& place : parents) place >>= 1;
  std::ranges::sort(parents, CellOrder{});
  parents.erase(std::ranges::unique(parents).begin(), parents.end());
  return with_each(Index{}, parents, [&](Vec3i parent) -> Result<std::optional<Chunk>> {
    CAIRN_ASSIGN(const Family family, family_of(below, parent));
    return collapse(family, rule);
  });
}

Result<WorldState> with_missing_tiers(WorldState state) {
  while (std::ssize(state.tiers) < tier_count_for(state.tiers[0].bounds())) {
    CAIRN_ASSIGN(Index above, tier_above(state.tiers.back(), state.lod_rule));
    state.tiers.push_back(std::move(above));
  }
  return state;
}

/// Returns the bricks of the next coarser tier that changes in these boxes of cells can affect, grouped by chunk.
std::vector<std::pair<Vec3i, BrickSet>> stale_bricks(std::span<const Box> changes) {
  std::map<Vec3i, BrickSet, CellOrder> stale;
  for (const Box& cells : changes) {
    if (cells.empty()) continue;
    const Box reach{(cells.min >> 1) - kParentReach, (cells.max >> 1) + kParentReach};
    for_each_cell(reach.at_tier(kChunkShift), [&](Vec3i place) {
      stale[place] |= bricks_in(moved(reach.clipped(chunk_box(place)), -place * kChunkSize));
    });
  }
  return {stale.begin(), stale.end()};
}

/// Brings `tier` up to date with `changes` in the tier `below`, and returns the boxes in which `tier` changed.
Result<std::vector<Box>> update_tier(Index& tier, const Index& below, std::span<const Box> changes, LodRule rule) {
  const auto stale = stale_bricks(changes);
  std::vector<PlacedChunk> made(stale.size());
  std::vector<Box> own(stale.size());
  CAIRN_TRY(parallel_for(stale.size(), [&](std::size_t i) -> Result<void> {
    const auto [place, bricks] = stale[i];
    CAIRN_ASSIGN(const Family family, family_of(below, place, bricks));
    CAIRN_ASSIGN(const Chunk before, tier.chunk(place));
    made[i] = {place, collapse(family, rule, bricks, before)};
    own[i] = moved(difference(before, made[i].chunk, bricks), place * kChunkSize);
    return {};
  }));

  std::vector<PlacedChunk> replaced;
  for (std::size_t i = 0; i < made.size(); ++i) {
    if (!own[i].empty()) replaced.push_back(std::move(made[i]));
  }
  CAIRN_ASSIGN(tier, tier.with(std::move(replaced)));
  return own;
}

}  // namespace

int tier_count_for(const Box& bounds) {
  if (bounds.empty()) return kFewestTiers;
  const Vec3l spans = Vec3l(bounds.max) - Vec3l(bounds.min);
  const auto widest = static_cast<std::uint64_t>(std::max({spans.x, spans.y, spans.z}));
  return std::max(kFewestTiers, static_cast<int>(std::bit_width(widest >> kChunkShift)) + 1);
}

Result<WorldState> build_ladder(WorldState state, LodRule rule) {
  state.tiers.resize(1);
  state.lod_rule = rule;
  return with_missing_tiers(std::move(state));
}

Result<WorldState> update_ladder(WorldState state, Index full_detail, std::span<const Vec3i> changed) {
  std::vector<Box> changes(changed.size());
  CAIRN_TRY(parallel_for(changed.size(), [&](std::size_t i) -> Result<void> {
    CAIRN_ASSIGN(const Chunk before, state.tiers[0].chunk(changed[i]));
    CAIRN_ASSIGN(const Chunk after, full_detail.chunk(changed[i]));
    changes[i] = moved(difference(before, after), changed[i] * kChunkSize);
    return {};
  }));

  state.tiers.resize(std::min<std::size_t>(state.tiers.size(), tier_count_for(full_detail.bounds())));
  state.tiers[0] = std::move(full_detail);
  for (std::size_t tier = 1; tier < state.tiers.size() && !changes.empty(); ++tier) {
    CAIRN_ASSIGN(changes, update_tier(state.tiers[tier], state.tiers[tier - 1], changes, state.lod_rule));
  }
  return with_missing_tiers(std::move(state));
}

}  // namespace cairn
