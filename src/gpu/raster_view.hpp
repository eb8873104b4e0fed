#pragma once

#include <array>

#include "gpu/frame_data.hpp"
#include "gpu/raster_layout-glsl.hpp"

namespace cairn::gpu {

using glsl::kCascades;
using glsl::RasterView;

/// Tests a sphere in frame space against the view's frustum.
bool may_show(const RasterView& view, glm::vec3 centre, float radius);

RasterView camera_view(const FramePlan& plan, int first_row, int rows);

/// Fits a cascaded shadow map to the camera's frustum. Each cascade is `side` texels wide, in a quarter of one image.
std::array<RasterView, kCascades> shadow_views(const FramePlan& plan, int side);

}  // namespace cairn::gpu
