#include "view/object_planner.hpp"

#include <glm/geometric.hpp>

#include "view/ray_generator.hpp"

namespace cairn {
namespace {

/// Tests spheres against the camera's frustum.
class Frustum {
 public:
  Frustum(const Camera& camera, Size size)
      : viewpoint_(viewpoint_of(camera, size)), axes_(axes_of(camera)), half_(size.width / 2.0, size.height / 2.0) {
    for (int axis = 0; axis < 2; ++axis) stretch_[axis] = std::hypot(1.0, half_[axis] * viewpoint_.pixel_per_depth);
  }

  bool meets(const BoundingSphere& sphere) const {
    const Vec3d seen = (sphere.centre - viewpoint_.eye) * axes_;
    const glm::dvec2 reach = half_ * viewpoint_.pixel_size(seen.z) + sphere.radius * stretch_;
    return seen.z > -sphere.radius && std::abs(seen.x) < reach.x && std::abs(seen.y) < reach.y;
  }

 private:
  Viewpoint viewpoint_;
  glm::dmat3 axes_;
  glm::dvec2 half_;
  glm::dvec2 stretch_{};
};

}  // namespace

int ObjectPlanner::tier_for(const RenderObject& object, RenderHandle handle, const Viewpoint& viewpoint,
                            const RenderOptions& options) {
  const int tier_count = object.model.view().tier_count();
  if (options.tier) return std::min(*options.tier, tier_count - 1);
  const double allowed =
      options.lod_pixels * viewpoint.pixel_size(viewpoint.nearest_depth(object.extent)) / object.placement.scale;
  const int coarsest = Cut::tier_for_size(allowed, tier_count);

  if (handle.slot >= last_tiers_.size()) last_tiers_.resize(2 * std::size_t{handle.slot} + 1);
  LastTier& last = last_tiers_[handle.slot];
  const int finest =
      last.serial == handle.serial ? Cut::tier_for_size(allowed / Cut::kHysteresis, tier_count) : coarsest;
  last = {handle.serial, std::clamp(last.tier, finest, coarsest)};
  return last.tier;
}

std::vector<ObjectBvh::Item> ObjectPlanner::plan(const SceneData& scene, const Camera& camera,
                                                 const RenderOptions& options, LodReport& report) {
  const Viewpoint viewpoint = viewpoint_of(camera, options.size);
  const HandledScene handled = objects_.synchronize(scene);
  Extraction extraction = extract_lod_groups(handled, &selector_);

  std::vector<Shown> shown;
  for (const RenderHandle handle : handled.plain_objects()) shown.push_back({handle});
  selector_.select(viewpoint, options.size.height, {options.fade_seconds, options.time_step}, shown);

  report.groups.clear();
  report.refused.clear();
  report.assigned_levels = extraction.levels_assigned;
  for (Extraction::Refusal& refusal : extraction.refused) {
    shown.push_back({refusal.finest});
    report.refused.push_back(std::move(refusal.warning));
  }
  const Frustum frustum(camera, options.size);
  for (const LodSelector::Group& group : selector_.groups()) {
    report.groups.push_back({group.id, frustum.meets(group.sphere) ? std::optional(group.level) : std::nullopt});
  }

  // Objects outside the frustum are kept, because they may cast shadows into it.
  std::vector<ObjectBvh::Item> items;
  items.reserve(shown.size());
  for (const auto& [handle, pixels] : shown) {
    const RenderObject* object = objects_.find(handle);
    if (object != nullptr && !object->empty)
      items.push_back({object, tier_for(*object, handle, viewpoint, options), pixels});
  }
  return items;
}

}  // namespace cairn
