#pragma once

#include <glm/vec4.hpp>

#include "cairn/render.hpp"
#include "support/voxel_model.hpp"

namespace cairn {

/// Lights `model` ray by ray with the functions that the shaders share. It is the scalar reference for the SIMD kernel.
/// The options must have a camera. The result is premultiplied radiance, and then alpha.
Raster<glm::vec4> reference_radiance(const VoxelModel& model, const RenderOptions& options,
                                     std::span<const Light> lights = {});

}  // namespace cairn
