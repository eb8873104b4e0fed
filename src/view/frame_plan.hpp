#pragma once

// What every back end decides alike before it draws.

#include "view/lighting.hpp"
#include "view/object_planner.hpp"
#include "view/ray_generator.hpp"

namespace cairn {

/// Where a frame's voxels are.
struct Reach {
  Reach(const Box& voxels, const Cut& cut, std::span<const ObjectBvh::Item> items, Vec3d eye);

  Extent exact;  ///< Of all at full detail.
  Extent land;   ///< Of the world as it is drawn: coarse cells reach a little past the voxels that they stand for.
  Extent drawn;  ///< The same, with the objects.
};

struct FramePlan {
  Camera camera;
  std::vector<ObjectBvh::Item> items;
  Cut cut;
  Reach reach;
  RayGenerator ray_generator;
  Lighting lighting;
  std::vector<glm::vec2> samples;  ///< Where in its pixel each ray passes. Empty for the centre alone.
  int tier_count = 1;              ///< Of the world, or of any object that is shown.
};

/// Fails, with a message for users, unless the options make a picture. `split_before` is as `Cut` takes it.
Result<FramePlan> plan_frame(const Scene& scene, const RenderOptions& options, ObjectPlanner& planner,
                             const TierChunkSet& split_before, LodReport& report);

/// Null, and then empty, unless it is wanted.
template <typename T>
T* resized(Raster<T>& raster, Size size, bool wanted) {
  raster.size = wanted ? size : Size{};
  raster.pixels.resize(static_cast<std::size_t>(raster.size.width) * raster.size.height);
  return wanted ? raster.pixels.data() : nullptr;
}

}  // namespace cairn
