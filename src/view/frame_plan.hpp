#pragma once

// Makes the decisions that all renderers share, before any of them draws.

#include "view/daylight.hpp"
#include "view/lighting.hpp"
#include "view/object_planner.hpp"
#include "view/ray_generator.hpp"

namespace cairn {

/// Holds the bounds of a frame's voxels.
struct Reach {
  Reach(const Box& voxels, const Cut& cut, std::span<const ObjectBvh::Item> items, Vec3d eye);

  Extent exact;  ///< The bounds of the world and the objects at full detail.
  /// The bounds of the world as drawn. Coarse cells extend a little past the voxels that they stand for.
  Extent land;
  Extent drawn;  ///< The bounds of the world and the objects as drawn.
};

struct FramePlan {
  Camera camera;
  std::vector<ObjectBvh::Item> items;
  Cut cut;
  Reach reach;
  RayGenerator ray_generator;
  Lighting lighting;
  Film film;
  std::vector<glm::vec2> samples;  ///< The sample positions within a pixel. If empty, only the centre is sampled.
  int tier_count = 1;              ///< The number of tiers of the world, or of a visible object if that is more.
  Daylight daylight{};
  std::optional<double> ground{};  ///< The height of the ground in the world, if there is one.
  bool filters_far = false;        ///< Whether the image goes through the far filter.
};

/// One sample of cells as small as pixels aliases. The *far filter* is a wider reconstruction filter for the pixels
/// that show a coarser tier, and for those beside them. Along each axis, each of a pixel's two neighbours has this
/// weight. It averages the squares of the sRGB bytes, weighted by alpha, which is close to linear light.
inline constexpr float kFarFilterWeight = 0.165f;

/// Validates the options and plans a frame. `split_before` gives `Cut` its hysteresis.
Result<FramePlan> plan_frame(const Scene& scene, const RenderOptions& options, ObjectPlanner& planner,
                             const TierChunkSet& split_before, LodReport& report);

/// Sizes an output and returns its pixels. If it is not wanted, this empties it and returns null.
template <typename T>
T* resized(Raster<T>& raster, Size size, bool wanted) {
  raster.size = wanted ? size : Size{};
  raster.pixels.resize(static_cast<std::size_t>(raster.size.width) * raster.size.height);
  return wanted ? raster.pixels.data() : nullptr;
}

}  // namespace cairn
