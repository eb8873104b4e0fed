#include "render/reference_caster.hpp"

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <glm/common.hpp>

#include "base/srgb.hpp"
#include "support/results.hpp"
#include "view/ray_generator.hpp"

namespace cairn {

namespace {

/// Takes one DDA step, and records in `hit` how the cell is entered. Returns false once the ray has left the box.
template <typename Real>
bool step_on(glm::vec<3, Real> origin, glm::vec<3, Real> direction, Vec3l low, Vec3l high, Vec3l& cell, Hit& hit) {
  int first = 0;
  std::array<Real, 3> reaches{};
  for (int axis = 0; axis < 3; ++axis) {
    const bool backward = direction[axis] < 0;
    if (backward ? cell[axis] < low[axis] : cell[axis] > high[axis]) return false;
    const Real inverse = Real(backward ? -1 : 1) / std::max<Real>(std::abs(direction[axis]), kLeastComponent);
    reaches[axis] = (static_cast<Real>(cell[axis] + (backward ? 0 : 1)) - origin[axis]) * inverse;
    if (reaches[axis] < reaches[first]) first = axis;
  }
  const bool backward = direction[first] < 0;
  cell[first] += backward ? -1 : 1;
  hit.face = static_cast<Face>(2 * first + static_cast<int>(backward));
  hit.distance = reaches[first];
  return true;
}

}  // namespace

ReferenceCaster::ReferenceCaster(const VoxelModel& model) : materials_(model.materials) {
  for (const auto& [cell, voxel] : model.voxels) bounds_ = bounds_.joined({cell, cell});
  cells_.resize(place_of(bounds_.max) + 1);
  for (const auto& [cell, voxel] : model.voxels) {
    if (voxel.in(Layer::visible)) cells_[place_of(cell)] = voxel;
  }
}

std::size_t ReferenceCaster::place_of(Vec3l cell) const {
  const Vec3l size = Vec3l(bounds_.max) - Vec3l(bounds_.min) + Vec3l(1);
  const Vec3l from_min = cell - Vec3l(bounds_.min);
  return (from_min.z * size.y + from_min.y) * size.x + from_min.x;
}

template <typename Real>
std::vector<Hit> ReferenceCaster::hits(Vec3l anchor, glm::vec<3, Real> origin, glm::vec<3, Real> direction) const {
  const Vec3l low = Vec3l(bounds_.min) - anchor;
  const Vec3l high = Vec3l(bounds_.max) - anchor;
  Vec3l cell = glm::floor(origin);
  std::vector<Hit> found;
  Hit hit;
  for (Voxel before;;) {
    const Voxel voxel = glm::clamp(cell, low, high) == cell ? cells_[place_of(anchor + cell)] : Voxel{};
    const bool alike =
        voxel == before || (voxel.is_colored() && before.is_colored() && voxel.opacity({}) == before.opacity({}));
    if (!voxel.is_air() && !alike) {
      hit.cell = anchor + cell;
      // What the ray only touches along an edge does not colour it.
      if (!found.empty() && found.back().distance == hit.distance) found.pop_back();
      found.push_back(hit);
      if (voxel.in(Layer::opaque)) return found;
    }
    before = voxel;
    if (!step_on(origin, direction, low, high, cell, hit)) return found;
  }
}

template std::vector<Hit> ReferenceCaster::hits(Vec3l, Vec3d, Vec3d) const;

std::optional<Hit> ReferenceCaster::cast(Vec3l anchor, Vec3d origin, Vec3d direction) const {
  const std::vector<Hit> all = hits(anchor, origin, direction);
  return all.empty() ? std::nullopt : std::optional(all.front());
}

glm::vec4 ReferenceCaster::color_of(const Hit& hit) const {
  const Voxel voxel = cells_[place_of(hit.cell)];
  const Color color = voxel.color(materials_).value_or(kEarthColor);
  return {to_linear(color.r), to_linear(color.g), to_linear(color.b),
          static_cast<float>(voxel.opacity(materials_)) / 255};
}

Frame ReferenceCaster::draw(const RenderOptions& options) const {
  const RayGenerator generator(options.camera.value_or(Camera{}), options.size, Extent::of(bounds_));
  const Color sky = options.background.value_or(Color{});
  Frame frame{.image = {.size = options.size}, .depth = {.size = options.size}};
  for (int y = 0; y < options.size.height; ++y) {
    for (int x = 0; x < options.size.width; ++x) {
      const glm::vec3 spread = generator.spread(generator.offset(x, y, {0.5f, 0.5f}));
      const auto all = generator.parallel ? hits(generator.anchor, spread, generator.forward)
                                          : hits(generator.anchor, generator.origin, spread);
      glm::vec3 light(to_linear(sky.r), to_linear(sky.g), to_linear(sky.b));
      for (std::size_t i = all.size(); i-- > 0;)
        light = glm::mix(light, glm::vec3(color_of(all[i])), color_of(all[i]).a);
      frame.image.pixels.push_back({to_srgb(light.r), to_srgb(light.g), to_srgb(light.b)});
      frame.depth.pixels.push_back(all.empty() ? INFINITY
                                               : static_cast<float>(all.front().distance) + generator.start_depth);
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

int color_distance(Pixel a, Pixel b) {
  return std::max({std::abs(a.r - b.r), std::abs(a.g - b.g), std::abs(a.b - b.b)});
}

int differing_pixels(const Frame& a, const Frame& b, int steps) {
  int differing = 0;
  for (std::size_t i = 0; i < a.image.pixels.size(); ++i) {
    if (color_distance(a.image.pixels[i], b.image.pixels.at(i)) > steps || a.depth.pixels.at(i) != b.depth.pixels.at(i))
      ++differing;
  }
  return differing;
}

VoxelModel random_obstacles(std::mt19937& random, Vec3i centre) {
  VoxelModel model;
  const std::array special{Voxel{}, model.add({.color = {9, 9, 9}, .opacity = 0}),
                           model.add({.color = {20, 200, 220}, .opacity = 0.5}),
                           model.add({.color = {200, 30, 20}, .emission = 0.5})};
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
