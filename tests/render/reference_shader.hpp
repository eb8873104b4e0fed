#pragma once

#include "cairn/render.hpp"
#include "support/voxel_model.hpp"

namespace cairn {

/// The scalar reference of lit shading: one pixel at a time, with a ray to the sun, a look at the voxels around each
/// corner, and the exact sRGB curve. The options must have a camera.
Image plain_lit_picture(const VoxelModel& model, const RenderOptions& options);

}  // namespace cairn
