#include "view/object_bvh.hpp"

#include <algorithm>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include "view/longest_axis.hpp"

namespace cairn {
namespace {

/// A leaf holds one SIMD vector of objects. Larger leaves have looser bounds, and cost a tile more than they save.
constexpr std::size_t kGroupObjects = 16;
constexpr int kGroupSplits = 4;

Planes<float> joined(const Planes<float>& a, const Planes<float>& b) {
  Planes<float> both;
  for (int axis = 0; axis < 3; ++axis) {
    both[axis] = std::min(a[axis], b[axis]);
    both[axis + 3] = std::max(a[axis + 3], b[axis + 3]);
  }
  return both;
}

glm::vec3 centre_of(const Planes<float>& box) {
  return glm::vec3(box[0] + box[3], box[1] + box[4], box[2] + box[5]) / 2.0f;
}

/// Splits `objects` at the median of their longest axis, `splits` levels deep or until a part fits one leaf.
template <typename Child>
void split(std::span<Child> objects, int splits, std::vector<std::span<Child>>& parts) {
  if (splits == 0 || objects.size() <= kGroupObjects) {
    parts.push_back(objects);
    return;
  }
  glm::vec3 low = objects[0].centre;
  glm::vec3 high = low;
  for (const Child& object : objects) {
    low = glm::min(low, object.centre);
    high = glm::max(high, object.centre);
  }
  const int axis = longest_axis(high - low);
  const std::size_t half = (objects.size() / kGroupObjects + 1) / 2 * kGroupObjects;
  std::ranges::nth_element(objects, objects.begin() + static_cast<std::ptrdiff_t>(half), {},
                           [&](const Child& object) { return object.centre[axis]; });
  split(objects.first(half), splits - 1, parts);
  split(objects.subspan(half), splits - 1, parts);
}

}  // namespace

std::optional<PlacedObject> PlacedObject::of(const ObjectBvh::Item& item, Vec3l frame_anchor) {
  const Box& cells = Internals::state(item.object->model).tiers[item.tier].bounds();
  if (cells.empty()) return std::nullopt;
  const Extent own = Extent::of(cells, item.tier);
  Placement placement = item.object->placement;
  placement.position -= Vec3d(frame_anchor);
  const glm::dmat3 to_model = glm::transpose(placement.axes) / placement.scale;

  // Transforming a ray into the model's space rounds it again, so the box is padded.
  const Extent placed = placement * own;
  const double spare = 0x1p-18 * (glm::length(placed.low) + glm::length(placed.high));
  const glm::vec3 low = placed.low - spare;
  const glm::vec3 high = placed.high + spare;
  return PlacedObject{
      own.low, to_model, to_model * -placement.position - own.low, {low.x, low.y, low.z, high.x, high.y, high.z}};
}

ObjectBvh::ObjectBvh(std::span<const Item> items, Vec3l anchor, Residency& residency) {
  std::vector<Child> objects;
  objects.reserve(items.size());
  spaces_.reserve(items.size());
  boxes_.reserve(items.size());
  for (const Item& item : items) {
    const std::optional<PlacedObject> placed = PlacedObject::of(item, anchor);
    if (!placed) continue;
    // The tree is anchored at the corner of its voxels, wherever those lie in an aligned copy.
    const Box& cells = Internals::state(item.model->snapshot).tiers[item.tier].bounds();
    const Vec3l corner = Vec3l(cells.min) << std::int64_t{item.tier};
    ViewTree& tree =
        trees_.try_emplace({item.model, item.tier}, *item.model, Cut(item.tier), corner, residency).first->second;
    spaces_.push_back({.tree = &tree,
                       .to_tree = placed->to_model,
                       .offset = placed->offset,
                       .normals = Space::normals_for(item.object->placement.axes),
                       .rays = item.pixels});
    boxes_.push_back(placed->box);
    objects.push_back({centre_of(boxes_.back()), static_cast<std::uint32_t>(objects.size())});
  }
  if (!objects.empty()) add_group(objects);
}

Planes<float> ObjectBvh::add_group(std::span<Child> objects) {
  struct Member {
    float nearness;
    std::uint32_t number;
    Planes<float> box;
  };
  std::array<Member, std::max<std::size_t>(kGroupObjects, 1 << kGroupSplits)> members;
  std::size_t count = 0;
  const auto add = [&](const Planes<float>& box, std::size_t number) {
    members[count++] = {glm::length(centre_of(box)), static_cast<std::uint32_t>(number), box};
  };

  const bool of_objects = objects.size() <= kGroupObjects;
  if (of_objects) {
    for (const Child& object : objects) add(boxes_[object.number], object.number);
  } else {
    std::vector<std::span<Child>> parts;
    split(objects, kGroupSplits, parts);
    for (const std::span<Child> part : parts) {
      const Planes<float> box = add_group(part);
      add(box, groups_.size() - 1);
    }
  }
  std::ranges::sort(std::span(members).first(count), {},
                    [](const Member& member) { return std::pair(member.nearness, member.number); });

  Group& group = groups_.emplace_back();
  group.of_objects = of_objects;
  Planes<float> all = members[0].box;
  for (std::size_t i = 0; i < count; ++i) {
    group.boxes.set(static_cast<int>(i), members[i].box);
    group.children[i] = members[i].number;
    all = joined(all, members[i].box);
  }
  return all;
}

std::optional<Error> ObjectBvh::error() const {
  for (const auto& [model, tree] : trees_) {
    if (tree.error()) return tree.error();
  }
  return std::nullopt;
}

}  // namespace cairn
