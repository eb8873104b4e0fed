#include <set>

#include "base/error.hpp"
#include "world/chunk_draft.hpp"
#include "world/derive_colors.hpp"
#include "world/world_state.hpp"

namespace cairn {
namespace {

/// Crops `node`, whose first child is the cell `origin` of `level`. Children wholly inside or outside are never loaded.
Result<Node> crop_node(const Index& index, const Node& node, Vec3i origin, int level, const Box& region) {
  Node kept;
  for (int number = 0; number < kChildren; ++number) {
    const Slot& slot = node.at(number);
    if (slot.is_air()) continue;
    const Vec3i cell = origin + child_position(number);
    const Vec3i corner = cell_box(cell, level).min;
    const Box bounds = moved(slot.bounds, corner);
    const Box inside = bounds.clipped(region);
    if (inside.empty()) continue;
    if (inside == bounds) {
      kept.add(number, slot);
    } else if (level == 0) {
      CAIRN_ASSIGN(Chunk chunk, index.load(slot, cell));
      ChunkDraft draft(std::move(chunk));
      draft.fill(~box_mask({inside.min - corner, inside.max - corner}), Voxel{});
      kept.add(number, Slot::of(draft.finish()));
    } else {
      CAIRN_ASSIGN(const NodePtr children, index.children(slot, level, cell));
      CAIRN_ASSIGN(Node part, crop_node(index, *children, cell * 4, level - 1, region));
      kept.add(number, Slot::of(std::move(part), level));
    }
  }
  return kept;
}

Result<Index> crop_tier(const Index& before, const Box& region, std::span<const Material> materials) {
  if (region.contains(before.bounds())) return before;
  Index::Root root = before.root();
  CAIRN_ASSIGN(Node node, crop_node(before, *root.node, root.origin, root.level, region));
  root.node = std::make_shared<const Node>(std::move(node));
  const Index cropped = before.with_root(std::move(root));

  // Only the chunks along a side that cut something off have newly exposed voxels.
  std::set<Vec3i, CellOrder> opened;
  for (int side = 0; side < 6; ++side) {
    const int axis = side / 2;
    const bool upper = side % 2 == 1;
    if (upper ? region.max[axis] >= before.bounds().max[axis] : region.min[axis] <= before.bounds().min[axis]) continue;
    Box wall = region;
    wall.min[axis] = wall.max[axis] = upper ? region.max[axis] : region.min[axis];
    CAIRN_ASSIGN(const std::vector<Vec3i> chunks, cropped.chunks_in(wall));
    opened.insert(chunks.begin(), chunks.end());
  }
  return derive_colors(cropped, std::vector(opened.begin(), opened.end()), before, materials);
}

}  // namespace

Result<Snapshot> Snapshot::cropped(const Box& region) const {
  WorldState state = *state_;
  for (int tier = 0; tier < std::ssize(state.tiers); ++tier) {
    CAIRN_ASSIGN(state.tiers[tier], crop_tier(state_->tiers[tier], region.at_tier(tier), state.materials()));
  }
  state.has_cropped_tiers |= state.tiers[0].voxel_count() != state_->tiers[0].voxel_count();
  return Internals::snapshot(std::move(state));
}

}  // namespace cairn
