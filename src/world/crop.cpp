#include <set>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "world/biome_column.hpp"
#include "world/derive_colors.hpp"
#include "world/entities.hpp"
#include "world/looks.hpp"
#include "world/metadata.hpp"
#include "world/world_state.hpp"

namespace cairn {
namespace {

/// Returns the part within a region of the chunk at a place.
using LeafCropper = Result<Chunk> (*)(Vec3i, Chunk, const Box&);

// NOLINTBEGIN(performance-unnecessary-value-param): these are `LeafCropper`s.
Result<Chunk> crop_voxels(Vec3i place, Chunk chunk, const Box& region) {
  const Vec3i corner = chunk_box(place).min;
  const Box inside = region.clipped(chunk_box(place));
  return without_cells(chunk, ~box_mask({inside.min - corner, inside.max - corner}));
}

Result<Chunk> crop_block_entities(Vec3i place, Chunk leaf, const Box& region) {
  CAIRN_ASSIGN(std::vector<BlockEntity> all, block_entities_in(place, leaf));
  std::erase_if(all, [&](const BlockEntity& each) { return !region.contains(each.cell); });
  return block_entity_leaf(std::move(all));
}

Result<Chunk> crop_entities(Vec3i place, Chunk leaf, const Box& region) {
  CAIRN_ASSIGN(std::vector<Entity> all, entities_in(place, leaf));
  std::erase_if(all, [&](const Entity& each) { return !region.contains(each.cell().value_or(region.min)); });
  return entity_leaf(all);
}
// NOLINTEND(performance-unnecessary-value-param)

/// A column of biomes that the region touches is kept whole.
Result<Chunk> keep_leaf(Vec3i /*place*/, Chunk leaf, const Box& /*region*/) { return leaf; }

/// Makes the generated chunks of a node of level 1 in parallel, so that the cache has them.
Result<void> make_ahead(const Index& index, const Node& node, Vec3i origin, const Box& region) {
  if (std::ranges::none_of(node.children, &Slot::is_unmade)) return {};
  return parallel_for(kChildren, [&](std::size_t i) -> Result<void> {
    const Vec3i place = origin + child_position(static_cast<int>(i));
    if (!chunk_box(place).clipped(region).empty()) CAIRN_TRY(index.load(node.at(static_cast<int>(i)), place));
    return {};
  });
}

/// Crops `node`, whose first child is the cell `origin` of `level`. Children wholly inside or outside are never loaded,
/// unless they are estimates. A generated chunk inside gets its true bounds and count, and keeps its key.
Result<Node> crop_node(const Index& index, const Node& node, Vec3i origin, int level, const Box& region,
                       LeafCropper crop_leaf) {
  if (level == 0) CAIRN_TRY(make_ahead(index, node, origin, region));
  Node kept;
  for (int number = 0; number < kChildren; ++number) {
    const Slot& slot = node.at(number);
    if (slot.is_air()) continue;
    const Vec3i cell = origin + child_position(number);
    const Vec3i corner = cell_box(cell, level).min;
    const Box bounds = moved(slot.bounds, corner);
    const Box inside = bounds.clipped(region);
    if (inside.empty()) continue;
    if (inside == bounds && !slot.is_estimate()) {
      kept.add(number, slot);
    } else if (level == 0) {
      CAIRN_ASSIGN(Chunk chunk, index.load(slot, cell));
      if (inside != bounds) {
        CAIRN_ASSIGN(chunk, crop_leaf(cell, std::move(chunk), region));
      }
      Slot part = Slot::of(std::move(chunk));
      if (inside == bounds && !part.is_uniform()) part.content = slot.content;
      kept.add(number, std::move(part));
    } else {
      CAIRN_ASSIGN(const NodePtr children, index.children(slot, level, cell));
      CAIRN_ASSIGN(Node part, crop_node(index, *children, cell * 4, level - 1, region, crop_leaf));
      kept.add(number, Slot::of(std::move(part), level));
    }
  }
  return kept;
}

Result<Index> crop_tree(const Index& index, const Box& region, LeafCropper crop_leaf) {
  Index::Root root = index.root();
  CAIRN_ASSIGN(Node node, crop_node(index, *root.node, root.origin, root.level, region, crop_leaf));
  root.node = std::make_shared<const Node>(std::move(node));
  return index.with_root(std::move(root));
}

/// A leaf of an `imported_*` tree marks its whole chunk as edited, so it stays even if the region leaves it empty.
Result<Index> crop_imported(const Index& index, const Box& region, LeafCropper crop_leaf) {
  CAIRN_ASSIGN(std::vector<Vec3i> places, index.chunks_in());
  std::erase_if(places, [&](Vec3i place) { return region.contains(chunk_box(place)); });
  return with_each(index, places, [&](Vec3i place) -> Result<std::optional<Chunk>> {
    if (region.clipped(chunk_box(place)).empty()) return Chunk();
    CAIRN_ASSIGN(Chunk leaf, index.chunk(place));
    CAIRN_ASSIGN(leaf, crop_leaf(place, as_imported(std::move(leaf)), region));
    return leaf.is_air() ? Chunk(kImportedEmpty) : leaf;
  });
}

Result<Index> crop_metadata(Metadata kind, const Index& index, const Box& region) {
  switch (kind) {
    case Metadata::block_entities: return crop_tree(index, region, crop_block_entities);
    case Metadata::entities: return crop_tree(index, region, crop_entities);
    case Metadata::biomes: return crop_tree(index, biome_leaves_of(region), keep_leaf);
    case Metadata::imported_block_entities: return crop_imported(index, region, crop_block_entities);
    case Metadata::imported_entities: return crop_imported(index, region, crop_entities);
    case Metadata::imported_biomes: return crop_imported(index, biome_leaves_of(region), keep_leaf);
    case Metadata::listed_cells: return crop_tree(index, region, crop_voxels);
    default: return crop_imported(index, region, crop_voxels);
  }
}

Result<Index> crop_tier(const Index& before, const Box& region, std::span<const Material> materials) {
  CAIRN_TRY(before.check_finite(region));
  if (region.contains(before.bounds()) && !before.is_endless()) return before;
  CAIRN_ASSIGN(const Index cropped, crop_tree(before, region, crop_voxels));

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
  const WorldState& whole = state_->whole();
  WorldState state = whole;
  for (int tier = 0; tier < std::ssize(state.tiers); ++tier) {
    CAIRN_ASSIGN(state.tiers[tier], crop_tier(whole.tiers[tier], region.at_tier(tier), state.materials()));
  }
  for (const auto& [kind, index] : whole.metadata) {
    CAIRN_ASSIGN(Index part, crop_metadata(kind, index, region));
    state.set_tree(kind, std::move(part));
  }
  state.source.minecraft.extent = state.source.minecraft.extent.clipped(region);
  state.endless.reset();
  state.has_cropped_tiers |= whole.endless || state.tiers[0].voxel_count() != whole.tiers[0].voxel_count();
  return Internals::snapshot(std::move(state));
}

}  // namespace cairn
