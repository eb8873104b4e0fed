#include "publish/packed_tiers.hpp"

#include <fmt/core.h>

#include <climits>
#include <cmath>

#include "base/parallel.hpp"
#include "lod/difference.hpp"
#include "store/streamed_ladder.hpp"

namespace cairn::published {
namespace {

/// The work on one pack.
struct QuarterJob {
  Vec3i corner{};
  std::vector<Vec3i> places{};
  std::vector<Box> changes{};
  Quarter slots{};
};

/// Groups chunks by pack, in narrow strips, so that the neighbours that each needs are still in the cache.
std::vector<std::pair<Vec3i, std::vector<Vec3i>>> by_quarter(std::span<const Vec3i> places) {
  std::map<std::tuple<int, int, int, int>, std::pair<Vec3i, std::vector<Vec3i>>> sorted;
  for (const Vec3i place : places) {
    const Vec3i corner = corner_of_quarter(place);
    auto& group = sorted[{corner.x >> 5, corner.z, corner.x, corner.y}];
    group.first = corner;
    group.second.push_back(place);
  }
  std::vector<std::pair<Vec3i, std::vector<Vec3i>>> groups;
  groups.reserve(sorted.size());
  for (auto& [order, group] : sorted) groups.push_back(std::move(group));
  return groups;
}

Node with_quarter(const Node& node, Vec3i corner, Quarter quarter) {
  std::array<Slot, kChildren> slots;
  node.for_each_child([&](int number, const Slot& slot) { slots[number] = slot; });
  for (std::size_t i = 0; i < quarter.size(); ++i)
    slots[child_number(corner + position_in_quarter(i))] = std::move(quarter[i]);
  Node changed;
  for (int number = 0; number < kChildren; ++number) changed.add(number, std::move(slots[number]));
  return changed;
}

void apply_job(QuarterJob& job, std::map<Vec3i, Node, CellOrder>& nodes, std::vector<Box>& changes) {
  if (job.changes.empty()) return;
  changes.insert(changes.end(), job.changes.begin(), job.changes.end());
  Node& node = nodes[job.corner >> 2];
  node = with_quarter(node, job.corner, std::move(job.slots));
  if (node.children.empty()) nodes.erase(job.corner >> 2);
}

}  // namespace

Result<void> PackedTiers::load(const WorldState& world) {
  tiers_.assign(world.tiers.size(), {});
  for (std::size_t tier = 0; tier < tiers_.size(); ++tier) {
    CAIRN_ASSIGN(const Blocks blocks, blocks_of(world.tiers[tier]));
    for (const auto& [cell, slot] : blocks) {
      CAIRN_ASSIGN(const NodePtr node, world.tiers[tier].children(slot, 1, cell));
      tiers_[tier].emplace(cell, *node);
    }
  }
  return {};
}

Index PackedTiers::index_of(int tier) const {
  Blocks blocks;
  for (const auto& [cell, node] : tiers_[tier]) blocks.emplace_back(cell, Slot::of(node, 1));
  return tree_over(std::move(blocks), writer_.source(), tier);
}

Result<void> PackedTiers::update(int tier, std::span<const Vec3i> places, const ChunkMaker& make,
                                 std::vector<Box>& changes, const ProgressRange* progress) {
  constexpr std::size_t kBatch = 128;
  Tier& nodes = tiers_[tier];
  const Index stored({}, writer_.source(), tier);
  const auto run = [&](QuarterJob& job) -> Result<void> {
    const auto node = nodes.find(job.corner >> 2);
    std::array<Chunk, kQuarterChunks> chunks;
    for (std::size_t i = 0; i < chunks.size(); ++i) {
      const Vec3i place = job.corner + position_in_quarter(i);
      CAIRN_ASSIGN(chunks[i],
                   stored.load(node != nodes.end() ? node->second.at(child_number(place)) : kAirSlot, place));
      if (std::ranges::count(job.places, place) == 0) continue;
      CAIRN_ASSIGN(Chunk after, make(place, chunks[i]));
      const Box change = chunks[i].is_air() ? after.bounds() : difference(chunks[i], after);
      if (!change.empty()) job.changes.push_back(moved(change, place * kChunkSize));
      chunks[i] = std::move(after);
    }
    if (job.changes.empty()) return {};
    CAIRN_ASSIGN(job.slots, writer_.write_quarter(tier, job.corner, chunks, true));
    return {};
  };

  auto groups = by_quarter(places);
  for (std::size_t first = 0; first < groups.size(); first += kBatch) {
    std::vector<QuarterJob> jobs;
    for (auto& [corner, members] : std::span(groups).subspan(first, std::min(kBatch, groups.size() - first)))
      jobs.push_back({corner, std::move(members)});
    CAIRN_TRY(parallel_for(jobs.size(), [&](std::size_t i) { return run(jobs[i]); }));
    for (QuarterJob& job : jobs) apply_job(job, nodes, changes);
    if (progress != nullptr)
      CAIRN_TRY(progress->report(static_cast<double>(first + jobs.size()), static_cast<double>(groups.size())));
  }
  return {};
}

Result<void> PackedTiers::replace(std::span<const Column> columns) {
  std::map<Vec3i, Chunk, CellOrder> chunks;
  for (const Column& column : columns) {
    const Vec3i cell = column.place >> 2;
    for (auto at = tiers_[0].lower_bound({cell.x, INT_MIN, cell.z});
         at != tiers_[0].end() && at->first.x == cell.x && at->first.z == cell.z; ++at) {
      for (int y = 0; y < 4; ++y) chunks[{column.place.x, 4 * at->first.y + y, column.place.z}] = {};
    }
    for (const PlacedChunk& placed : column.chunks) chunks[placed.index] = placed.chunk;
  }
  std::vector<Vec3i> places;
  places.reserve(chunks.size());
  for (const auto& [place, chunk] : chunks) places.push_back(place);
  return update(
      0, places, [&](Vec3i place, const Chunk& /*before*/) -> Result<Chunk> { return chunks.at(place); }, changes_);
}

/// Rebuilds the bricks of a tier that `changes` in the one below can affect, and returns its own changes.
Result<std::vector<Box>> PackedTiers::catch_up(int tier, const Index& below, std::span<const Box> changes,
                                               const ProgressRange& progress) {
  std::unordered_map<Vec3i, BrickSet, CellHash> stale;
  std::vector<Vec3i> places;
  for (const Box& cells : changes) {
    const Box reach{(cells.min >> 1) - kParentReach, (cells.max >> 1) + kParentReach};
    for_each_cell(reach.at_tier(kChunkShift), [&](Vec3i place) {
      if (!stale.contains(place)) places.push_back(place);
      stale[place] |= bricks_in(moved(reach.clipped(chunk_box(place)), -place * kChunkSize));
    });
  }
  const auto make = [&](Vec3i place, const Chunk& before) -> Result<Chunk> {
    CAIRN_ASSIGN(const Family family, family_of(below, place, stale.at(place)));
    return collapse(family, rule_, stale.at(place), before);
  };
  std::vector<Box> own;
  CAIRN_TRY(update(tier, places, make, own, &progress));
  return own;
}

Result<std::vector<Index>> PackedTiers::finish(ProgressRange progress) {
  const double end = std::exchange(progress.last, progress.first);
  std::vector<Index> indices{index_of(0)};
  const int count = tier_count_for(indices[0].bounds());
  std::vector<Box> changes = std::move(changes_);
  for (int tier = 1; tier < count; ++tier) {
    // Each tier takes about three quarters of the time that is left.
    progress.stage = fmt::format("tier {}", tier);
    progress.first = std::exchange(progress.last, std::lerp(progress.last, end, 0.75));
    if (tier == std::ssize(tiers_)) {
      tiers_.emplace_back();
      changes.clear();
      CAIRN_TRY(indices.back().for_each_chunk(Box::everywhere(), [&](Vec3i place, const Slot& slot) {
        changes.push_back(moved(slot.bounds, place * kChunkSize));
        return Result<void>();
      }));
    }
    CAIRN_ASSIGN(changes, catch_up(tier, indices.back(), changes, progress));
    indices.push_back(index_of(tier));
  }
  for (int tier = 0; tier < count; ++tier) {
    CAIRN_ASSIGN(indices[tier], writer_.write_tier(indices[tier], tier));
  }
  return indices;
}

}  // namespace cairn::published
