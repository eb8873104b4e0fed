#pragma once

#include "cairn/render.hpp"
#include "support/voxel_model.hpp"

namespace cairn {

/// Lights `model` ray by ray with the functions that the shaders share. It is the scalar reference for the SIMD kernel.
/// The options must have a camera.
Raster<glm::vec3> reference_radiance(const VoxelModel& model, const RenderOptions& options);

}  // namespace cairn
