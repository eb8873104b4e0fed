#include "store/streamed_ladder.hpp"

#include <cmath>
#include <map>
#include <numeric>

#include "base/error.hpp"
#include "lod/collapse.hpp"
#include "lod/ladder.hpp"
#include "store/state_codec.hpp"
#include "world/index_pair.hpp"
#include "world/tier_counts.hpp"

namespace cairn {
namespace {

/// Builds the next tier from `below`. It also counts `below`, while its chunks are loaded.
Result<Blocks> collapse_tier(Index& below, std::span<const Vec3i> cells, LodRule rule, TreeWriter& writer,
                             const ProgressRange& progress_range) {
  Blocks blocks;
  TierTally tally;
  double done = 0;
  for (const Vec3i cell : cells) {
    const Vec3i first = cell * (8 * kChunkSize);
    CAIRN_ASSIGN(std::vector<Vec3i> parents, below.chunks_in({first, first + (8 * kChunkSize - 1)}));
    for (Vec3i& place : parents) place >>= 1;
    std::ranges::sort(parents, CellOrder{});
    parents.erase(std::ranges::unique(parents).begin(), parents.end());
    const auto make = [&](Vec3i parent) -> Result<std::optional<Chunk>> {
      CAIRN_ASSIGN(const Family family, family_of(below, parent));
      for (int number = 0; number < 8 && below.counts() == nullptr; ++number) {
        const Vec3i at = octant_position(number);
        tally.add(family[at], {family[at - Vec3i(1, 0, 0)], family[at - Vec3i(0, 1, 0)], family[at - Vec3i(0, 0, 1)]});
      }
      return collapse(family, rule);
    };
    CAIRN_ASSIGN(const Index index, with_each(Index{}, parents, make));
    CAIRN_TRY(write_blocks(index, {cell, cell}, writer, blocks));
    CAIRN_TRY(progress_range.report(++done, static_cast<double>(cells.size())));
  }
  if (below.counts() == nullptr) below = below.with_counts(tally.counts());
  return blocks;
}

Result<void> write_from_full_detail(WorldState state, const std::filesystem::path& path,
                                    const NewWorld::Options& options, const ProgressRange& progress_range,
                                    std::optional<Shard> shard) {
  CAIRN_TRY(check_metres_per_voxel(state.metres_per_voxel));
  CAIRN_ASSIGN(const auto world, NewWorld::create(path, state.material_table, options));
  std::optional<Share> share;
  if (shard) {
    CAIRN_ASSIGN(share, take_share(state, *shard));
  }
  const auto total = static_cast<double>(state.tiers[0].voxel_count());
  double done = 0;
  world->writer().on_block = [&](const Slot& slot) {
    return progress_range.report(done += static_cast<double>(slot.voxels), total);
  };
  world->writer().drops_looks = options.was_coarse;
  CAIRN_ASSIGN(Index full_detail, world->add_tier(state.tiers[0], 0));
  world->writer().drops_looks = false;
  world->writer().on_block = nullptr;
  state.tiers = {std::move(full_detail)};
  return finish_with_ladder(*world, std::move(state), progress_range, share);
}

}  // namespace

Index tree_over(Blocks blocks, std::shared_ptr<ChunkSource> source, int tier) {
  if (blocks.empty()) return {};
  for (int level = 1;; ++level) {
    Box cells;
    for (const auto& [cell, slot] : blocks) cells = cells.joined({cell, cell});
    const bool is_top = Box{cells.min, cells.min + 3}.contains(cells);
    const Vec3i origin = is_top ? cells.min : Vec3i(0);
    std::map<Vec3i, Node, CellOrder> parents;
    for (int number = 0; number < kChildren; ++number) {
      for (auto& [cell, slot] : blocks) {
        if (child_number(cell - origin) == number) parents[(cell - origin) >> 2].add(number, std::move(slot));
      }
    }
    if (is_top) {
      return {
          {std::make_shared<const Node>(std::move(parents.begin()->second)), level, origin}, std::move(source), tier};
    }
    blocks.clear();
    for (auto& [cell, node] : parents) blocks.emplace_back(cell, Slot::of(std::move(node), level + 1));
  }
}

Result<Blocks> blocks_of(const Index& index) {
  Blocks blocks;
  const auto gather = [&](Vec3i cell, int level, const Slot& /*air*/, const Slot& slot) -> Result<bool> {
    if (level > 1 && !slot.is_uniform()) return true;
    const Slot block = level > 1 ? Slot::of(std::get<Chunk>(slot.content), 1) : slot;
    for_each_cell(cell_box(cell, level).at_tier(level_shift(1)), [&](Vec3i at) { blocks.emplace_back(at, block); });
    return false;
  };
  CAIRN_TRY(for_each_difference(Index{}, raised(index, 1), gather));
  std::ranges::stable_sort(blocks, CellOrder{}, &Blocks::value_type::first);
  return blocks;
}

Result<std::vector<Vec3i>> parent_blocks(const Index& below) {
  std::vector<Vec3i> parents;
  const auto gather = [&](Vec3i cell, int level, const Slot& /*air*/, const Slot& slot) -> Result<bool> {
    if (level > 1 && !slot.is_uniform()) return true;
    const Box cells = moved(slot.bounds, cell_box(cell, level).min);
    for_each_cell(cells.at_tier(level_shift(1) + 1), [&](Vec3i parent) { parents.push_back(parent); });
    return false;
  };
  CAIRN_TRY(for_each_difference(Index{}, below, gather));
  std::ranges::sort(parents, {}, [](Vec3i cell) { return std::tuple(cell.x >> 3, cell.z, cell.x, cell.y); });
  parents.erase(std::ranges::unique(parents).begin(), parents.end());
  return parents;
}

Result<void> write_blocks(const Index& index, const Box& cells, TreeWriter& writer, Blocks& blocks) {
  const Index tall = raised(index, std::max(index.root().level, 1));
  std::vector<Vec3i> places;
  for_each_cell(cells, [&](Vec3i cell) { places.push_back(cell); });
  for (const Vec3i cell : places) {
    CAIRN_ASSIGN(const Slot slot, tall.slot(cell, 1));
    if (slot.is_air()) continue;
    CAIRN_ASSIGN(Slot written, writer.write(tall, slot, cell, 1));
    blocks.emplace_back(cell, std::move(written));
  }
  return {};
}

Result<WorldState> with_ladder(NewWorld& world, WorldState state, ProgressRange progress_range) {
  state.has_outdated_tiers = false;
  for (int tier = 1; tier < tier_count_for(state.tiers[0].bounds()); ++tier) {
    // Each tier takes about three quarters of the time that is left.
    progress_range.stage = fmt::format("tier {}", tier);
    progress_range.first = std::exchange(progress_range.last, std::lerp(progress_range.last, 1.0, 0.75));
    CAIRN_ASSIGN(const std::vector<Vec3i> parents, parent_blocks(state.tiers.back()));
    CAIRN_ASSIGN(Blocks blocks,
                 collapse_tier(state.tiers.back(), parents, state.lod_rule, world.writer(), progress_range));
    CAIRN_ASSIGN(Index index, world.add_tier(tree_over(std::move(blocks), world.source(), tier), tier));
    state.tiers.push_back(std::move(index));
  }
  CAIRN_ASSIGN(TierCounts counts, counts_of(state.tiers.back()));
  state.tiers.back() = state.tiers.back().with_counts(std::move(counts));
  CAIRN_TRY(ProgressRange{progress_range.callback, "finishing"}.report(1, 1));
  return state;
}

Result<void> finish_with_ladder(NewWorld& world, WorldState state, const ProgressRange& progress_range,
                                const std::optional<Share>& share) {
  CAIRN_ASSIGN(state, with_ladder(world, std::move(state), progress_range));
  if (share) CAIRN_TRY(write_part_note(world, state, *share));
  return world.finish(state);
}

Result<void> save_with_new_ladder(const WorldState& state, const std::filesystem::path& path,
                                  const NewWorld::Options& options, const ProgressCallback& progress, double first,
                                  std::optional<Shard> shard) {
  if (state.endless) {
    if (shard) return fail(ErrorCode::invalid_argument, "an endless world stores only its edits, so it has no shards");
    CAIRN_ASSIGN(const WorldState rebuilt, build_ladder(state, state.lod_rule));
    return save_world(rebuilt, path, options, progress);
  }
  const ProgressRange progress_range{progress, "full detail", first, std::midpoint(first, 1.0)};
  return named_unless_damaged(path, write_from_full_detail(state, path, options, progress_range, shard));
}

}  // namespace cairn
