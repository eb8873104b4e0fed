#include "trace/plain_caster.hpp"

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <glm/common.hpp>

#include "support/results.hpp"
#include "trace/lens.hpp"

namespace cairn {

PlainCaster::PlainCaster(const VoxelModel& model) {
  for (const auto& [cell, voxel] : model.voxels) bounds_ = bounds_.joined({cell, cell});
  cells_.resize(place_of(bounds_.max) + 1);
  for (const auto& [cell, voxel] : model.voxels) {
    if (voxel.in(Layer::visible)) cells_[place_of(cell)] = voxel.color(model.materials).value_or(kEarthColor);
  }
}

std::size_t PlainCaster::place_of(Vec3l cell) const {
  const Vec3l size = Vec3l(bounds_.max) - Vec3l(bounds_.min) + Vec3l(1);
  const Vec3l from_min = cell - Vec3l(bounds_.min);
  return (from_min.z * size.y + from_min.y) * size.x + from_min.x;
}

template <typename Real>
std::optional<Hit> PlainCaster::cast(Vec3l anchor, glm::vec<3, Real> origin, glm::vec<3, Real> direction) const {
  const Vec3l low = Vec3l(bounds_.min) - anchor;
  const Vec3l high = Vec3l(bounds_.max) - anchor;
  Vec3l cell = glm::floor(origin);
  Hit hit;
  while (glm::clamp(cell, low, high) != cell || !cells_[place_of(anchor + cell)]) {
    int first = 0;
    std::array<Real, 3> reaches{};
    for (int axis = 0; axis < 3; ++axis) {
      const bool backward = direction[axis] < 0;
      if (backward ? cell[axis] < low[axis] : cell[axis] > high[axis]) return std::nullopt;
      const Real inverse = Real(backward ? -1 : 1) / std::max<Real>(std::abs(direction[axis]), kLeastComponent);
      reaches[axis] = (static_cast<Real>(cell[axis] + (backward ? 0 : 1)) - origin[axis]) * inverse;
      if (reaches[axis] < reaches[first]) first = axis;
    }
    cell[first] += direction[first] < 0 ? -1 : 1;
    hit.face = static_cast<Face>(2 * first + (direction[first] < 0 ? 1 : 0));
    hit.distance = reaches[first];
  }
  hit.cell = anchor + cell;
  return hit;
}

template std::optional<Hit> PlainCaster::cast(Vec3l, glm::vec3, glm::vec3) const;
template std::optional<Hit> PlainCaster::cast(Vec3l, Vec3d, Vec3d) const;

Frame PlainCaster::draw(const RenderOptions& options) const {
  const Lens lens(options.camera.value_or(Camera{}), options.size, Extent::of(bounds_));
  Frame frame{.image = {.size = options.size}, .depth = {.size = options.size}};
  for (int y = 0; y < options.size.height; ++y) {
    for (int x = 0; x < options.size.width; ++x) {
      const glm::vec3 spread = lens.spread(lens.offset(x, y, {0.5f, 0.5f}));
      const auto hit = lens.parallel ? cast(lens.anchor, spread, lens.forward) : cast(lens.anchor, lens.origin, spread);
      const Color color = (hit ? cells_[place_of(hit->cell)] : options.background).value_or(Color{});
      frame.image.pixels.push_back({color.r, color.g, color.b});
      frame.depth.pixels.push_back(hit ? static_cast<float>(hit->distance) + lens.start_depth : INFINITY);
    }
  }
  return frame;
}

RenderOptions flat_options(const Camera& camera, Size size) {
  return {.size = size,
          .camera = camera,
          .depth = true,
          .shading = Shading::flat,
          .background = Color{kMagenta.r, kMagenta.g, kMagenta.b},
          .tier = 0};
}

Frame draw_frame(const Snapshot& world, const RenderOptions& options) {
  Frame frame;
  must(Renderer().draw(world, options, frame));
  return frame;
}

int differing_pixels(const Frame& a, const Frame& b) {
  int differing = 0;
  for (std::size_t i = 0; i < a.image.pixels.size(); ++i) {
    if (a.image.pixels[i] != b.image.pixels.at(i) || a.depth.pixels.at(i) != b.depth.pixels.at(i)) ++differing;
  }
  return differing;
}

VoxelModel random_obstacles(std::mt19937& random, Vec3i centre) {
  VoxelModel model;
  const std::array special{Voxel{}, model.add({.color = {9, 9, 9}, .opacity = 0}),
                           model.add({.color = {20, 200, 220}, .opacity = 0.5}), model.add({.color = {200, 30, 20}})};
  const auto below = [&](int end) { return static_cast<int>(random() % end); };
  for (int shape = 0; shape < 120; ++shape) {
    const Vec3i corner = centre + Vec3i{below(70), below(70), below(70)} - 40;
    const auto side = [&] { return below(2) == 0 ? 0 : below(20); };
    const auto kind = static_cast<std::size_t>(below(16));
    for_each_cell({corner, corner + Vec3i{side(), side(), side()}}, [&](Vec3i cell) {
      const Voxel speckle =
          below(8) == 0 ? Voxel{} : Voxel::from_bits(0xFF000000 | static_cast<std::uint32_t>(random()));
      model.set(cell, kind < special.size() ? special[kind] : speckle);
    });
  }
  return model;
}

Vec3d random_point(std::mt19937& random, double reach) {
  std::uniform_real_distribution<double> coordinate(-reach, reach);
  return {coordinate(random), coordinate(random), coordinate(random)};
}

void for_each_simd_target(const std::function<void()>& test) {
  std::string last;
  for (std::int64_t targets = hwy::SupportedTargets(); targets != 0; targets &= targets - 1) {
    hwy::SetSupportedTargetsForTest(targets);
    if (std::exchange(last, Renderer::device()) == Renderer::device()) continue;
    SCOPED_TRACE(last);
    test();
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace cairn
