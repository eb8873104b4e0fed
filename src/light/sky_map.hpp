#pragma once

#include <vector>

#include "light/sky_map-glsl.hpp"
#include "view/frame_plan.hpp"

namespace cairn {

/// Prepares an environment map for real-time shading, and keeps it for as long as frames use the same one.
class SkyMap {
 public:
  /// A map with more than `most_texels` is shown at a lower resolution.
  explicit SkyMap(std::size_t most_texels = kMostTexels) : most_texels_(std::min(most_texels, kMostTexels)) {}

  /// If the frame's sky is a map, this sets `plan.lighting` from the map's averages. Returns whether `texels` changed.
  bool apply(const RenderOptions& options, FramePlan& plan);

  const glsl::SkyMapView& view() const { return view_; }
  const std::vector<std::uint32_t>& texels() const { return texels_; }

 private:
  static constexpr std::size_t kMostTexels = std::size_t{2048} * 1024;

  void prepare(const Raster<Radiance>& map);

  std::size_t most_texels_;
  std::shared_ptr<const Raster<Radiance>> source_;
  glm::ivec2 size_{};
  std::vector<std::uint32_t> texels_;
  glm::vec3 from_above_{};  // These two are means that are weighted by the cosine to the pole.
  glm::vec3 from_below_{};
  glsl::SkyMapView view_{};
};

}  // namespace cairn
