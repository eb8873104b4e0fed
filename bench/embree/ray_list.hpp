#pragma once

#include <glm/vec2.hpp>

#include "cairn/render.hpp"
#include "render/tile.hpp"

namespace cairn::bench {

/// Rays that Cairn and its peer both cast. Their number is a multiple of 64.
struct RayList {
  std::array<std::vector<float>, 3> origins;
  std::array<std::vector<float>, 3> directions;  ///< Empty if they share one.
  glm::vec3 shared_direction{};
  std::vector<float> reach;           ///< Infinity, or minus infinity for a pixel that has no ray.
  std::vector<std::uint64_t> wanted;  ///< A bit for each pixel that has a ray.

  void add(glm::vec3 origin, bool is_wanted) {
    if (reach.size() % 64 == 0) wanted.push_back(0);
    wanted.back() |= std::uint64_t{is_wanted ? 1u : 0u} << reach.size() % 64;
    for (int axis = 0; axis < 3; ++axis) origins[axis].push_back(origin[axis]);
    reach.push_back(is_wanted ? kInfinity : -kInfinity);
  }
};

/// An image's rays come tile by tile, each in the order of `PerRay`. Its width must be a multiple of a tile's.
inline std::size_t tiles_of(Size image) {
  return static_cast<std::size_t>(image.width / kTileSize) * ((image.height + kTileSize - 1) / kTileSize);
}

inline glm::ivec2 pixel_of(Size image, std::size_t ray) {
  const auto tile = static_cast<int>(ray / kTileRays);
  const auto within = static_cast<int>(ray % kTileRays);
  const int across = image.width / kTileSize;
  return glm::ivec2(tile % across, tile / across) * kTileSize + glm::ivec2(ray_x(within), ray_y(within));
}

/// Casts only the renderer's shadow rays, from an image's `depths` in the same order. Sets `sunlit` to 1 for each ray
/// that nothing stops. It caches the chunks that it prepares, as a `Renderer` does.
void cast_shadows(const Snapshot& world, const RenderOptions& options, const RayList& rays,
                  std::span<const float> depths, Residency& residency, std::vector<float>& sunlit);

}  // namespace cairn::bench
