#pragma once

#include "gpu/frame_data.hpp"

namespace cairn::gpu {

/// What one pass rasterises: some rows of a camera's picture. shaders/raster.glsl has the same.
struct RasterView {
  /// Whether any of a sphere in frame space can show.
  bool meets(glm::vec3 centre, float radius) const;

  glm::vec3 origin{};
  glm::vec3 forward{};
  glm::vec3 right{};
  glm::vec3 down{};
  float depth_span = 1;  ///< Of parallel rays.
  std::uint32_t parallel = 0;
  Size size;
  int first_row = 0;
  int rows = 0;
  glm::ivec2 corner{};  ///< Where it is in its image.
};

RasterView camera_view(const FramePlan& plan, int first_row, int rows);

inline constexpr int kCascades = 4;

/// The sun's views of ever farther stretches of what the camera sees, in the quarters of one image.
std::array<RasterView, kCascades> shadow_views(const FramePlan& plan, int side);

}  // namespace cairn::gpu
