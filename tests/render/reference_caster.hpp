#pragma once

#include <functional>
#include <glm/vec4.hpp>
#include <optional>
#include <random>

#include "cairn/pick.hpp"
#include "cairn/render.hpp"
#include "support/voxel_model.hpp"

namespace cairn {

/// The kernels' scalar reference: a DDA (Amanatides and Woo, 1987) through a dense array, with no skipping.
class ReferenceCaster {
 public:
  explicit ReferenceCaster(const VoxelModel& model);

  /// Returns each transparent hit along the ray, and then the opaque one that stops it, if any. `origin` is relative to
  /// `anchor`, and a hit's distance is the ray's parameter.
  template <typename Real>
  std::vector<Hit> hits(Vec3l anchor, glm::vec<3, Real> origin, glm::vec<3, Real> direction) const;

  /// Returns the first of those hits.
  std::optional<Hit> cast(Vec3l anchor, Vec3d origin, Vec3d direction) const;

  /// Returns a hit's colour in linear light, with its opacity.
  glm::vec4 color_of(const Hit& hit) const;

  /// Draws depth and flat colour. The options must have a camera and a background.
  Frame draw(const RenderOptions& options) const;

 private:
  std::size_t place_of(Vec3l cell) const;

  Box bounds_;
  std::vector<Voxel> cells_;
  std::vector<Material> materials_;
};

/// Options for depth and flat colour at full detail, on magenta.
RenderOptions flat_options(const Camera& camera, Size size = {96, 64});
inline constexpr Pixel kMagenta{255, 0, 255};

Frame draw_frame(const Snapshot& world, const RenderOptions& options);

/// How many pixels differ in colour by more than `steps`, or in depth by any bit.
int differing_pixels(const Frame& a, const Frame& b, int steps = 0);

/// The most that two colours differ in one channel.
int color_distance(Pixel a, Pixel b);

/// Blocks, plates, poles and specks of random colours, with holes, glass and barriers, within about 40 of `centre`.
VoxelModel random_obstacles(std::mt19937& random, Vec3i centre = {0, 0, 0});

Vec3d random_point(std::mt19937& random, double reach);

/// Calls `test` once for each set of vector instructions that this machine has.
void for_each_simd_target(const std::function<void()>& test);

}  // namespace cairn
