#pragma once

#include <gtest/gtest.h>

#include "cairn/render.hpp"
#include "support/voxel_model.hpp"

namespace cairn {

inline constexpr Color kPureWhite{255, 255, 255};

/// Options for the raw estimate under an even sky of this radiance.
RenderOptions raw_paths(const Camera& camera, int side, int samples, double sky = 1);

Frame traced(const Scene& scene, const RenderOptions& options);
Frame traced(const VoxelModel& model, const RenderOptions& options);

/// Looks at `target` from `offset` away, with parallel rays over `height` voxels.
Camera parallel_at(Vec3d target, Vec3d offset, double height);

glm::dvec3 mean_radiance(const Frame& frame, std::optional<Area> area = {});

/// Whether each channel is within this share of the expected one.
testing::AssertionResult is_within(glm::dvec3 found, glm::dvec3 expected, double share);

/// Whether two images agree within this share of their light in each quarter.
testing::AssertionResult agree_by_quarters(const Frame& found, const Frame& expected, double share);

/// Fills the walls of a box, and leaves its inside as it is.
void add_shell(VoxelModel& model, const Box& box, Voxel voxel);

/// A yard with one of everything that the path tracer knows: glass, water with plants and a slab, lava, torches, metal,
/// plastic, a cloud, a textured block with holes, a turned object that glows, and a spot light.
struct Yard {
  Yard();

  Scene scene;
  RenderOptions options;
};

}  // namespace cairn
