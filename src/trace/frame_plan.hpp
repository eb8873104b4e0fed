#pragma once

// What every back end decides alike before it draws.

#include "trace/lens.hpp"
#include "trace/lighting.hpp"
#include "trace/object_planner.hpp"

namespace cairn {

/// Where a frame's voxels are.
struct Reach {
  Reach(const Box& voxels, const Cut& cut, std::span<const ObjectTree::Item> items, Vec3d eye);

  Extent exact;  ///< Of all at full detail.
  Extent land;   ///< Of the world as it is drawn: coarse cells reach a little past the voxels that they stand for.
  Extent drawn;  ///< The same, with the objects.
};

struct FramePlan {
  Camera camera;
  std::vector<ObjectTree::Item> items;
  Cut cut;
  Reach reach;
  Lens lens;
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
