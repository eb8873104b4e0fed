#include "view/view_tree.hpp"

#include <glm/common.hpp>

#include "world/column_reader.hpp"

namespace cairn {
namespace {

Vec3i morton_position(int number) {
  const auto coordinate = [&](int bit) { return (number >> bit & 1) | (number >> (bit + 2) & 2); };
  return {coordinate(0), coordinate(2), coordinate(1)};
}

/// Stores `made` in `place` unless another thread got there first, and returns the winner.
template <typename T>
const T& publish(std::atomic<const void*>& place, const T* made) {
  const void* known = nullptr;
  if (place.compare_exchange_strong(known, made, std::memory_order_acq_rel)) return *made;
  return *static_cast<const T*>(known);
}

}  // namespace

/// Builds one branch.
class ViewTree::BranchMaker {
 public:
  BranchMaker(ViewTree& tree, const TierChunk& first)
      : tree_(tree), finest_(tree.cut_.finest()), branch_(&tree.allocate<Branch>()) {
    branch_->first = first;
  }

  /// If `aligned`, the children start at a multiple of four, so that one coarser leaf can replace eight of them.
  const Branch& make(bool aligned) && {
    const TierChunk first = branch_->first;
    for (int eight = 0; eight < kChildren; eight += 8) {
      const TierChunk larger{first.tier + 1, (first.index + morton_position(eight)) >> 1};
      if (aligned && !splits(larger)) {
        if (tree_.cut_.reaches(Extent::of(larger))) add_leaf(eight, larger);
        branch_->double_leaves |= std::uint64_t{1} << eight;
        continue;
      }
      for (int number = eight; number < eight + 8; ++number)
        add(number, {first.tier, first.index + morton_position(number)});
    }
    const std::scoped_lock lock(tree_.mutex_);
    tree_.split_.insert(tree_.split_.end(), split_.begin(), split_.end());
    return *branch_;
  }

 private:
  bool splits(const TierChunk& place) {
    if (!tree_.splits(place)) return false;
    if (place.tier <= tree_.cut_.coarsest()) split_.push_back(place);
    return true;
  }

  /// Returns false if the slice removes all the cells.
  bool set_box(int number, const Box& cells, int tier) {
    const Box kept = cells.clipped(tree_.shown_->kept(tier));
    if (kept.empty()) return false;
    const Extent extent = Extent::of(kept, tier);
    const glm::vec3 low(extent.low - Vec3d(tree_.anchor_));
    const glm::vec3 high(extent.high - Vec3d(tree_.anchor_));
    branch_->boxes.set(number, {low.x, low.y, low.z, high.x, high.y, high.z});
    return true;
  }

  void add(int number, const TierChunk& child) {
    if (!tree_.cut_.reaches(Extent::of(child))) return;
    if (child.tier > finest_) {
      // A coarse cell is solid only if a finer one within it is, so the finest tier's bounds, rounded outward, contain
      // every tier.
      const Box bounds = finest_bounds(child);
      if (bounds.empty()) return;
      if (splits(child)) {
        const bool exact = tree_.loading_ == Loading::wait;
        const int tier =
            std::min(child.tier - 1, exact ? tree_.cut_.coarsest_within(Extent::of(bounds, finest_)) : tree_.coarsest_);
        set_box(number, bounds.at_tier(tier - finest_), tier);
        return;
      }
    }
    add_leaf(number, child);
  }

  void add_leaf(int number, const TierChunk& place) {
    Box bounds;
    if (tree_.loading_ == Loading::background) {
      bounds = tree_.site_at(place, Loading::wait)->resident->chunk.bounds();
    } else if (const Slot* slot = read(leaf_slots_[place.tier - branch_->first.tier], place.tier, 0, place.index)) {
      // A generated chunk has only its generator's bounds until it has been made.
      const ChunkSite* made = slot->is_unmade() ? tree_.residency_->find_site(*tree_.shown_, place) : nullptr;
      bounds = made != nullptr ? made->resident->chunk.bounds() : slot->bounds;
    }
    // An empty place may lie beyond the range of coordinates.
    if (!bounds.empty() && set_box(number, moved(bounds, place.index * kChunkSize), place.tier)) {
      branch_->leaves |= std::uint64_t{1} << number;
    }
  }

  /// Returns the bounds of the finest tier's cells within `place`.
  Box finest_bounds(const TierChunk& place) {
    const Index& index = tree_.world_->tiers[finest_];
    const int level = (place.tier - finest_) / 2;
    const std::int64_t shift = level_shift(level);
    if (const Slot* slot = level <= index.root().level ? read(finest_slots_, finest_, level, place.index) : nullptr) {
      return slot->is_air() ? Box{} : moved(slot->bounds, place.index << level_shift(level));
    }
    const Vec3l low = glm::max(Vec3l(place.index) << shift, Vec3l(index.bounds().min));
    const Vec3l end = glm::min(Vec3l(place.index + 1) << shift, Vec3l(index.bounds().max) + Vec3l(1));
    return low.x < end.x && low.y < end.y && low.z < end.z ? Box{low, end - Vec3l(1)} : Box{};
  }

  const Slot* read(std::optional<SlotReader>& reader, int tier, int level, Vec3i cell) {
    SlotReader& slots = reader ? *reader : reader.emplace(tree_.world_->tiers[tier], level, tree_.loading_);
    return tree_.value_or_fail(slots.at(cell));
  }

  ViewTree& tree_;
  int finest_;
  Branch* branch_;
  std::vector<TierChunk> split_;
  std::optional<SlotReader> finest_slots_;
  std::array<std::optional<SlotReader>, 2> leaf_slots_;
};

ViewTree::ViewTree(const ShownWorld& world, const Cut& cut, Vec3l anchor, Residency& residency, Loading loading)
    : shown_(&world),
      world_(&Internals::state(world.snapshot)),
      cut_(cut),
      anchor_(anchor),
      residency_(&residency),
      // This place is outside the range of coordinates, so nothing has to be loaded for it.
      air_(residency.site(world, {0, Vec3i(1 << 30)}, Loading::wait).value()),
      loading_(world_->tiers[0].source() != nullptr ? loading : Loading::wait),
      coarsest_(loading_ == Loading::wait ? cut.coarsest() : static_cast<int>(world_->tiers.size()) - 1) {
  // The root's children are the smallest cells of which 4x4x4 contain the world, and which are as large as any leaf.
  int tier = cut_.finest();
  Box cells = world_->tiers[tier].bounds().at_tier(kChunkShift);
  if (cells.empty()) cells = {{0, 0, 0}, {0, 0, 0}};
  for (; tier < coarsest_ || !Box{cells.min, cells.min + 3}.contains(cells); tier += 2) cells = cells.at_tier(2);
  root_ = &BranchMaker(*this, {tier, cells.min}).make(false);
}

const ChunkSite* ViewTree::site_at(const TierChunk& place, Loading loading) {
  const auto site = residency_->site(*shown_, place, loading);
  const ChunkSite* found = value_or_fail(site);
  return site ? found : air_;
}

bool ViewTree::splits(const TierChunk& place) {
  if (!cut_.splits(place) || !cut_.reaches(Extent::of(place))) return false;
  if (loading_ == Loading::wait || place.tier > coarsest_) return true;
  bool ready = true;
  for_each_cell({place.index * 2, place.index * 2 + 1}, [&](Vec3i child) {
    if (site_at({place.tier - 1, child}, loading_) == nullptr) ready = false;
  });
  if (!ready) stand_ins_ = true;
  return ready;
}

const ViewTree::Branch& ViewTree::grow_branch(const Branch& parent, int number) {
  const TierChunk first{parent.first.tier - 2, (parent.first.index + morton_position(number)) * 4};
  return publish(parent.children[number], &BranchMaker(*this, first).make(true));
}

const ViewTree::Leaf& ViewTree::grow_leaf(const Branch& parent, int number) {
  const auto doubled = static_cast<int>(parent.double_leaves >> number & 1);
  Leaf* const leaf = &allocate<Leaf>();
  leaf->place = {parent.first.tier + doubled, (parent.first.index + morton_position(number)) >> doubled};
  leaf->corner = Extent::of(leaf->place).low - Vec3d(anchor_);
  leaf->cell_size = static_cast<float>(std::int64_t{1} << leaf->place.tier);
  leaf->per_cell = 1 / leaf->cell_size;
  leaf->site = site_at(leaf->place, Loading::wait);
  if (leaf->site->resident->chunk.is_air()) return publish(parent.children[number], leaf);
  leaf->sheer = leaf->site->resident->sheer;
  for (int face = 0; face < 6; ++face) {
    if (cut_.splits({leaf->place.tier, leaf->place.index + normal(static_cast<Face>(face))})) leaf->seams |= 1u << face;
  }
  if (!leaf->site->resident->is_plain) {
    const NonSolids& own = residency_->non_solids(*leaf->site->resident, {&render_materials(), leaf->place.tier});
    leaf->non_solids = &own;
    leaf->non_solid_bricks = own.model_bricks | (own.lowered != nullptr ? own.lowered->bricks : 0);
    if (!own.media.empty()) join_media(*leaf);
    if (!own.fluids.empty()) add_fluids(*leaf);
  }
  return publish(parent.children[number], leaf);
}

void ViewTree::join_media(Leaf& leaf) {
  const NonSolids& own = *leaf.non_solids;
  leaf.inner = &allocate<std::array<SideMask, 6>>();
  for (int face = 0; face < 6; ++face) {
    const auto is_bare = [&](const NonSolids::Medium& medium) { return medium.sides[face] == SideMask{}; };
    if (std::ranges::all_of(own.media, is_bare)) continue;
    const ResidentChunk& beyond = chunk_around(leaf, normal(static_cast<Face>(face)) * kChunkSize);
    if (beyond.is_plain) continue;
    const NonSolids& theirs = residency_->non_solids(beyond, {&render_materials(), leaf.place.tier});
    for (const NonSolids::Medium& medium : own.media) {
      const auto like = std::ranges::find(theirs.media, medium.kind, &NonSolids::Medium::kind);
      if (like == theirs.media.end()) continue;
      for (int i = 0; i < 16; ++i) (*leaf.inner)[face][i] |= medium.sides[face][i] & like->sides[face ^ 1][i];
    }
  }
  for_each_bit(own.clear.bricks, [&](int brick) {
    const auto shows = [&](const Patch& patch) {
      return leaf.is_seam(patch) || patch.faces != leaf.inner_faces(patch);
    };
    if (std::ranges::any_of(own.clear.of(brick), shows)) leaf.non_solid_bricks |= std::uint64_t{1} << brick;
  });
}

void ViewTree::add_fluids(Leaf& leaf) {
  Residency::FluidChunks chunks{leaf.site->resident};
  for (std::size_t i = 1; i < chunks.size(); ++i) {
    if (fluid_reaches(leaf.non_solids->fluids, kFluidNeighbors[i]))
      chunks[i] = &chunk_around(leaf, kFluidNeighbors[i] * kChunkSize);
  }
  const FluidSurface& fluids = residency_->fluid_surface(chunks, render_materials());
  if (fluids.bricks == 0) return;
  leaf.fluids = &fluids;
  leaf.non_solid_bricks |= fluids.bricks;
}

const ResidentChunk& ViewTree::find_neighbor(const Leaf& leaf, int number) {
  if ((leaf.loading_neighbors.load(std::memory_order_relaxed) >> number & 1) != 0) return *air_->resident;
  const Vec3i offset = Vec3i(number % 3, number / 3 % 3, number / 9) - 1;
  const auto site = residency_->site(*shown_, {leaf.place.tier, leaf.place.index + offset}, loading_);
  if (const ChunkSite* found = value_or_fail(site)) {
    leaf.site->around[number].store(found->resident, std::memory_order_release);
    return *found->resident;
  }
  stand_ins_ = true;
  leaf.loading_neighbors.fetch_or(1u << number, std::memory_order_relaxed);
  return *air_->resident;
}

TierChunk ViewTree::place_at(Vec3i voxel) {
  int tier = coarsest_;
  while (splits({tier, chunk_of(voxel >> tier)})) --tier;
  return {tier, chunk_of(voxel >> tier)};
}

std::pair<Voxel, int> ViewTree::shown_at(Vec3i voxel, float height) {
  const int tier = place_at(voxel).tier;
  const Vec3i cell = voxel >> tier;
  const Box bounds = world_->tiers[tier].bounds();
  if (!bounds.contains(cell)) return {};
  const auto at = [&](Vec3i own) {
    return site_at({tier, chunk_of(own)}, Loading::wait)->resident->shown_at(own, render_materials());
  };
  const Voxel shown = at(cell);
  const Looks* looks = site_at({tier, chunk_of(cell)}, Loading::wait)->resident->looks.get();
  if (looks != nullptr && looks->is_above_top(voxel, height, tier)) return {Voxel{}, tier};
  if (render_materials().fluid(shown, tier) == Fluid::none) return {shown, tier};
  const Voxel above = cell.y < bounds.max.y ? at(cell + Vec3i(0, 1, 0)) : Voxel{};
  return {height < glsl::fluid_height(fluid_level(render_materials(), shown, above)) ? shown : Voxel{}, tier};
}

Color ViewTree::color_at(int tier, Vec3i cell) {
  if (loading_ == Loading::wait) {
    return value_or_fail(ColumnReader(world_->tiers[tier]).surface(cell))
        .color(world_->materials())
        .value_or(kEarthColor);
  }
  // The walk up the run may cross any number of chunks, so it uses only those that are in memory.
  for (Voxel shown;; ++cell.y) {
    const ChunkSite* site = site_at({tier, chunk_of(cell)}, loading_);
    if (site == nullptr) stand_ins_ = true;
    const Voxel above = site != nullptr ? site->resident->chunk.at(cell) : Voxel{};
    const bool own_color = shown.is_air() && !above.is_uncolored();
    if (!above.is_air()) shown = above;
    if (above.is_air() || own_color || cell.y == Box::everywhere().max.y)
      return shown.color(world_->materials()).value_or(kEarthColor);
  }
}

}  // namespace cairn
