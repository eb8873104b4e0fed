#include "trace/view_tree.hpp"

#include <glm/common.hpp>

namespace cairn {
namespace {

Vec3i morton_position(int number) {
  const auto coordinate = [&](int bit) { return (number >> bit & 1) | (number >> (bit + 2) & 2); };
  return {coordinate(0), coordinate(2), coordinate(1)};
}

/// Puts `made` in `place`, unless another thread was quicker, and returns whichever is there.
template <typename T>
const T& publish(std::atomic<const void*>& place, std::unique_ptr<T> made) {
  const void* known = nullptr;
  if (place.compare_exchange_strong(known, made.get(), std::memory_order_acq_rel)) return *made.release();
  return *static_cast<const T*>(known);
}

}  // namespace

ViewTree::Branch::~Branch() {
  for_each_bit(boxes.occupied & leaves, [&](int number) { delete static_cast<const Leaf*>(children[number].load()); });
  for_each_bit(boxes.occupied & ~leaves,
               [&](int number) { delete static_cast<const Branch*>(children[number].load()); });
}

ViewTree::ViewTree(const WorldState& world, const Cut& cut, Vec3l anchor, SurfaceCache& surfaces)
    : world_(&world), cut_(cut), anchor_(anchor), surfaces_(&surfaces) {
  // The root's children are the smallest of which 4x4x4 hold the world, and that no leaf outgrows.
  int tier = cut_.finest();
  Box cells = world.tiers[tier].bounds().at_tier(kChunkShift);
  if (cells.empty()) cells = {{0, 0, 0}, {0, 0, 0}};
  for (; tier < cut_.coarsest() || !Box{cells.min, cells.min + 3}.contains(cells); tier += 2) cells = cells.at_tier(2);
  root_ = make_branch({tier, cells.min}, false);
}

Planes<float> ViewTree::relative(const Extent& extent) const {
  const glm::vec3 low(extent.low - Vec3d(anchor_));
  const glm::vec3 high(extent.high - Vec3d(anchor_));
  return {low.x, low.y, low.z, high.x, high.y, high.z};
}

Box ViewTree::finest_bounds(const TierChunk& place) {
  const Index& index = world_->tiers[cut_.finest()];
  const int level = (place.tier - cut_.finest()) / 2;
  const int shift = level_shift(level);
  if (level <= index.root().level) {
    const Box own = value_or_fail(index.slot(place.index, level)).bounds;
    return own.empty() ? own : moved(own, place.index << shift);
  }
  const Vec3l low = glm::max(Vec3l(place.index) << std::int64_t{shift}, Vec3l(index.bounds().min));
  const Vec3l end = glm::min(Vec3l(place.index + 1) << std::int64_t{shift}, Vec3l(index.bounds().max) + Vec3l(1));
  return low.x < end.x && low.y < end.y && low.z < end.z ? Box{low, end - Vec3l(1)} : Box{};
}

void ViewTree::add_leaf(Branch& branch, int number, const TierChunk& place) {
  const Slot slot = value_or_fail(world_->tiers[place.tier].slot(place.index));
  if (slot.is_air()) return;
  branch.boxes.set(number, relative(Extent::of(moved(slot.bounds, place.index * kChunkSize), place.tier)));
  branch.leaves |= std::uint64_t{1} << number;
}

std::unique_ptr<ViewTree::Branch> ViewTree::make_branch(const TierChunk& first, bool aligned) {
  auto branch = std::make_unique<Branch>();
  branch->first = first;
  std::vector<TierChunk> split;
  const auto splits = [&](const TierChunk& place) {
    if (!cut_.splits(place)) return false;
    if (place.tier <= cut_.coarsest()) split.push_back(place);
    return true;
  };

  for (int eight = 0; eight < kChildren; eight += 8) {
    const TierChunk larger{first.tier + 1, (first.index + morton_position(eight)) >> 1};
    if (aligned && !splits(larger)) {
      add_leaf(*branch, eight, larger);
      branch->double_leaves |= std::uint64_t{1} << eight;
      continue;
    }
    for (int number = eight; number < eight + 8; ++number) {
      const TierChunk child{first.tier, first.index + morton_position(number)};
      if (child.tier == cut_.finest()) {
        add_leaf(*branch, number, child);
        continue;
      }
      // A coarse cell is solid only if a finer one within it is, so the finest tier's bounds, rounded out, hold all.
      const Box bounds = finest_bounds(child);
      if (bounds.empty()) continue;
      if (splits(child)) {
        const int tier = std::min(child.tier - 1, cut_.coarsest_within(Extent::of(bounds, cut_.finest())));
        branch->boxes.set(number, relative(Extent::of(bounds.at_tier(tier - cut_.finest()), tier)));
      } else {
        add_leaf(*branch, number, child);
      }
    }
  }

  const std::scoped_lock lock(mutex_);
  split_.insert(split_.end(), split.begin(), split.end());
  return branch;
}

const ViewTree::Branch& ViewTree::grow_branch(const Branch& parent, int number) {
  const TierChunk first{parent.first.tier - 2, (parent.first.index + morton_position(number)) * 4};
  return publish(parent.children[number], make_branch(first, true));
}

const ViewTree::Leaf& ViewTree::grow_leaf(const Branch& parent, int number) {
  const auto doubled = static_cast<int>(parent.double_leaves >> number & 1);
  auto leaf = std::make_unique<Leaf>();
  leaf->place = {parent.first.tier + doubled, (parent.first.index + morton_position(number)) >> doubled};
  leaf->corner = Extent::of(leaf->place).low - Vec3d(anchor_);
  leaf->cell_size = static_cast<float>(std::int64_t{1} << leaf->place.tier);
  leaf->surface = &surface_at(leaf->place);
  for (int face = 0; face < 6; ++face) {
    if (cut_.splits({leaf->place.tier, leaf->place.index + normal(static_cast<Face>(face))})) leaf->seams |= 1u << face;
  }
  leaf->around[13] = leaf->surface;
  return publish(parent.children[number], std::move(leaf));
}

const ChunkSurface& ViewTree::find_neighbor(const Leaf& leaf, int number) {
  const Vec3i offset = Vec3i(number % 3, number / 3 % 3, number / 9) - 1;
  const ChunkSurface& found = surface_at({leaf.place.tier, leaf.place.index + offset});
  leaf.around[number].store(&found, std::memory_order_release);
  return found;
}

const ChunkSurface& ViewTree::surface_at(const TierChunk& place) {
  return surfaces_->get(value_or_fail(world_->tiers[place.tier].chunk(place.index)));
}

}  // namespace cairn
