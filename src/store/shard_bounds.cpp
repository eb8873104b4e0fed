#include "store/shard_bounds.hpp"

#include <ranges>

#include "lod/family.hpp"

namespace cairn {
namespace {

constexpr Box kEndless = Box::everywhere();
constexpr std::array kLevelAxes{0, 2};

/// The total load within a box of tiles.
struct Load {
  Box tiles;  ///< The tight bounds of the loaded tiles.
  std::uint64_t weight = 0;
};

using Weigher = std::function<Load(const Box&)>;

Box before_cut(Box tiles, int axis, int cut) {
  tiles.max[axis] = cut - 1;
  return tiles;
}

/// Finds the cut that leaves the weight nearest to `wanted` before it, and returns the first tile after it. Neither
/// side is empty.
int fairest_cut(const Load& load, int axis, std::uint64_t wanted, const Weigher& weigh) {
  const auto weight_before = [&](int cut) { return weigh(before_cut(load.tiles, axis, cut)).weight; };
  const int first = load.tiles.min[axis] + 1;
  const auto cuts = std::views::iota(first, load.tiles.max[axis]);
  const auto too_light = [&](int cut) { return weight_before(cut) < wanted; };
  const int cut = first + static_cast<int>(std::ranges::partition_point(cuts, too_light) - cuts.begin());
  return cut > first && weight_before(cut - 1) + weight_before(cut) > 2 * wanted ? cut - 1 : cut;
}

ShardBounds bisect(Shard shard, const Weigher& weigh) {
  Box tiles = kEndless.at_tier(level_shift(1));
  while (shard.count > 1) {
    const Load load = weigh(tiles);
    if (load.tiles.empty() || load.tiles.min == load.tiles.max) break;
    const Vec3i span = load.tiles.max - load.tiles.min;
    const int axis = span.x > span.z ? 0 : 2;
    const int before = shard.count / 2;
    const int cut = fairest_cut(load, axis, load.weight * before / shard.count, weigh);
    if (shard.index < before) {
      tiles = before_cut(tiles, axis, cut);
      shard.count = before;
    } else {
      tiles.min[axis] = cut;
      shard = {shard.index - before, shard.count - before};
    }
  }
  return {shard.index == 0 ? cell_box(tiles.min, 1).joined(cell_box(tiles.max, 1)) : Box{}};
}

}  // namespace

ShardBounds ShardBounds::of(Shard shard, std::span<const TileLoad> loads) {
  return bisect(shard, [&](const Box& tiles) {
    Load sum;
    for (const auto& [tile, weight] : loads) {
      if (tiles.contains(tile)) sum = {sum.tiles.joined({tile, tile}), sum.weight + weight};
    }
    return sum;
  });
}

ShardBounds ShardBounds::of(Shard shard, const Box& filled) {
  Box all = filled.at_tier(level_shift(1));
  all.min.y = all.max.y = 0;
  return bisect(shard, [&](const Box& tiles) {
    const Box both = tiles.clipped(all);
    if (both.empty()) return Load{};
    const Vec3l size = both.max - both.min + 1;
    return Load{both, static_cast<std::uint64_t>(size.x * size.z)};
  });
}

Box ShardBounds::final_cells(int tier) const {
  Box cells = voxels;
  for (; tier > 0 && !cells.empty(); --tier) {
    for (const int axis : kLevelAxes) {
      if (cells.min[axis] != kEndless.min[axis]) cells.min[axis] = ((cells.min[axis] + 1) >> 1) + kParentReach;
      if (cells.max[axis] != kEndless.max[axis]) cells.max[axis] = ((cells.max[axis] - 1) >> 1) - kParentReach;
    }
  }
  return cells.empty() ? Box{} : cells;
}

Box ShardBounds::settled_cells(int tier) const {
  Box cells = final_cells(tier);
  for (const int axis : kLevelAxes) {
    if (!cells.empty() && cells.min[axis] != kEndless.min[axis]) ++cells.min[axis];
  }
  return cells;
}

}  // namespace cairn
