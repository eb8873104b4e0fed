#include "scene/render_objects.hpp"

#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include "world/world_state.hpp"

namespace cairn {
namespace {

/// Returns a rotation that is exact at quarter turns, so that a model turned by one still lies on the grid.
glm::dmat3 turn_about(int axis, double degrees) {
  int quarters = 0;
  const double rest = glm::radians(std::remquo(degrees, 90.0, &quarters));
  double cosine = std::cos(rest);
  double sine = std::sin(rest);
  for (int turn = 0; turn < (quarters & 3); ++turn) cosine = -std::exchange(sine, cosine);
  const int u = (axis + 1) % 3;
  const int v = (axis + 2) % 3;
  glm::dmat3 turn(1);
  turn[u][u] = turn[v][v] = cosine;
  turn[u][v] = sine;
  turn[v][u] = -sine;
  return turn;
}

/// The sphere is fitted in the group's own space, so that turning the group does not change its size.
BoundingSphere sphere_around(const SceneData& scene, const LodGroup& group) {
  std::optional<Extent> all;
  for (const ObjectId id : group.levels) {
    const SceneObject& level = scene.objects[slot_of(id)];
    if (const Box bounds = steady_bounds_of_model(scene, level); !bounds.empty()) {
      const Extent own = Placement::of(level.transform) * Extent::of(bounds);
      all = own.joined(all.value_or(own));
    }
  }
  const Placement placement = Placement::of(scene.objects[slot_of(group.id)].transform);
  const Extent extent = all.value_or(Extent{});
  return {placement * extent.centre(), placement.scale * glm::distance(extent.low, extent.high) / 2};
}

}  // namespace

Placement Placement::of(const Transform& transform) {
  const Vec3d turn = transform.rotation;
  return {transform.position, turn_about(2, turn.z) * turn_about(1, turn.y) * turn_about(0, turn.x), transform.scale};
}

Placement Placement::operator*(const Placement& inner) const {
  return {*this * inner.position, axes * inner.axes, scale * inner.scale};
}

Extent Placement::operator*(const Extent& extent) const {
  const Vec3d centre = *this * extent.centre();
  const Vec3d reach =
      glm::dmat3(glm::abs(axes[0]), glm::abs(axes[1]), glm::abs(axes[2])) * (extent.high - extent.low) * (scale / 2);
  return {centre - reach, centre + reach};
}

Box bounds_of_model(const SceneObject& object) {
  return object.model ? Internals::full_detail(*object.model).tiers[0].bounds() : Box{};
}

Box steady_bounds_of_model(const SceneData& scene, const SceneObject& object) {
  return scene.time && object.playing ? object.playing->animation->bounds() : bounds_of_model(object);
}

Placement placement_of(const SceneData& scene, const SceneObject& object) {
  const Placement own = Placement::of(object.transform);
  return object.group_id ? Placement::of(scene.objects[slot_of(*object.group_id)].transform) * own : own;
}

void RenderObjects::update(const SceneData& scene, std::uint32_t slot) {
  const SceneObject& object = scene.objects[slot];
  if (!object.alive || std::exchange(ids_[slot], object.id) != object.id) serials_[slot] = ++last_serial_;
  RenderObject& own = objects_[slot];
  const Box bounds = bounds_of_model(object);
  own.model = object.model.value_or(Snapshot());
  own.placement = placement_of(scene, object);
  own.extent = own.placement * Extent::of(bounds);
  own.empty = bounds.empty();
  if (object.alive && !object.model) spheres_[slot] = sphere_around(scene, scene.groups[scene.group_of_slot[slot]]);
}

HandledScene RenderObjects::synchronize(const SceneData& scene) {
  if (scene_identity_ != scene.identity) {
    // Serials keep counting, so that no handle from the last scene matches anything in this one.
    const std::uint64_t last_serial = last_serial_;
    *this = {};
    last_serial_ = last_serial;
    scene_identity_ = scene.identity;
  }
  if (revision_ == scene.revision) return {scene, *this};

  const std::size_t slots = scene.objects.size();
  ids_.resize(slots);
  serials_.resize(slots);
  objects_.resize(slots);
  spheres_.resize(slots);
  plain_.clear();
  for (std::uint32_t slot = 0; slot < slots; ++slot) {
    const SceneObject& object = scene.objects[slot];
    if (object.revision > revision_) update(scene, slot);
    if (object.model && !object.group_id) plain_.push_back({slot, serials_[slot]});
  }
  revision_ = scene.revision;
  return {scene, *this};
}

}  // namespace cairn
