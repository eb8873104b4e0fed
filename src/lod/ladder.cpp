#include "lod/ladder.hpp"

#include <map>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "lod/collapse.hpp"
#include "lod/difference.hpp"
#include "lod/generated_tiers.hpp"
#include "world/generation.hpp"
#include "world/index_pair.hpp"

namespace cairn {
namespace {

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

/// Brings a tier up to date with `changes` in the one below, and returns the boxes in which it changed.
Result<std::vector<Box>> update_tier(WorldState& state, int number, std::span<const Box> changes) {
  Index& tier = state.tiers[number];
  const Index& below = state.tiers[number - 1];
  const std::optional<GeneratedTiers> generated = GeneratedTiers::of(state, number);
  const auto stale = stale_bricks(changes);
  std::vector<PlacedChunk> made(stale.size());
  std::vector<Box> own(stale.size());
  CAIRN_TRY(parallel_for(stale.size(), [&](std::size_t i) -> Result<void> {
    const auto [place, bricks] = stale[i];
    CAIRN_ASSIGN(const Chunk before, tier.chunk(place));
    Rebuild job{bricks, before};
    if (generated) {
      CAIRN_ASSIGN(job, generated->rebuild(below, place, job));
    }
    made[i] = {place, job.rest};
    if (job.bricks != 0) {
      CAIRN_ASSIGN(const Family family, family_of(below, place, job.bricks));
      made[i].chunk = collapse(family, state.lod_rule, job.bricks, job.rest);
    }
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

class LastTiers final : public TierMaker {
 public:
  explicit LastTiers(std::vector<Index> tiers) : last_(std::move(tiers)) {}

  Result<std::vector<Index>> tiers_of(const WorldState& state) override {
    const std::scoped_lock lock(mutex_);
    CAIRN_ASSIGN(const std::vector<Vec3i> changed, changed_chunks(last_[0], state.tiers[0]));
    const WorldState before{.tiers = last_, .lod_rule = state.lod_rule, .endless = state.endless};
    CAIRN_ASSIGN(WorldState after, update_ladder(before, state.tiers[0], changed));
    last_ = after.tiers;
    return std::move(after.tiers);
  }

 private:
  std::mutex mutex_;
  std::vector<Index> last_;
};

}  // namespace

WorldState with_lazy_tiers(WorldState state) {
  if (state.tier_maker != nullptr) return state;
  state.tier_maker = std::make_shared<LastTiers>(state.tiers);
  state.tiers.resize(1);
  return state;
}

Result<WorldState> build_ladder(WorldState state, LodRule rule) {
  state.tiers.resize(1);
  state.tier_maker = nullptr;
  state.lod_rule = rule;
  state.has_outdated_tiers = false;
  if (!state.endless) return with_missing_tiers(std::move(state));
  const Index edited = std::exchange(state.tiers[0], unedited_detail(state));
  for (int tier = 1; tier < tier_count_for(state.endless->bounds); ++tier)
    state.tiers.push_back(generated_tier(*state.endless, tier, edited.source()));
  CAIRN_ASSIGN(const std::vector<Vec3i> changed, changed_chunks(state.tiers[0], edited));
  return update_ladder(std::move(state), edited, changed);
}

Result<WorldState> update_ladder(WorldState state, Index full_detail, std::span<const Vec3i> changed) {
  std::vector<Box> changes(changed.size());
  CAIRN_TRY(parallel_for(changed.size(), [&](std::size_t i) -> Result<void> {
    CAIRN_ASSIGN(const Chunk before, state.tiers[0].chunk(changed[i]));
    CAIRN_ASSIGN(const Chunk after, full_detail.chunk(changed[i]));
    changes[i] = moved(difference(before, after), changed[i] * kChunkSize);
    return {};
  }));

  if (!state.endless)
    state.tiers.resize(std::min<std::size_t>(state.tiers.size(), tier_count_for(full_detail.bounds())));
  state.tiers[0] = std::move(full_detail);
  for (int tier = 1; tier < std::ssize(state.tiers) && !changes.empty(); ++tier) {
    CAIRN_ASSIGN(changes, update_tier(state, tier, changes));
  }
  if (state.endless) return state;
  return with_missing_tiers(std::move(state));
}

}  // namespace cairn
