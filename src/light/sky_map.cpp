#include "light/sky_map.hpp"

#include <cmath>
#include <numbers>

#include "light/packed_radiance.hpp"

namespace cairn {
namespace {

/// Files may hold negative, infinite or undefined values, and one of those would spoil the averages.
Vec3d usable_texel(Radiance texel) {
  constexpr float kBrightest = 1e12f;
  const auto usable = [&](float value) { return value > 0 ? std::min(value, kBrightest) : 0.0f; };
  return {usable(texel.r), usable(texel.g), usable(texel.b)};
}

}  // namespace

void SkyMap::prepare(const Raster<Radiance>& map) {
  const glm::ivec2 whole(map.size.width, map.size.height);
  size_ = whole;
  while (static_cast<std::size_t>(size_.x) * size_.y > most_texels_) size_ = (size_ + 1) / 2;
  texels_.clear();
  const auto start = [&](int axis, std::int64_t texel) { return static_cast<int>(texel * whole[axis] / size_[axis]); };
  // This is the share of a hemisphere's cosine-weighted solid angle above a row. It runs on to 2 at the lower pole.
  const auto share_above = [&](int row) {
    const double cosine = std::cos(std::numbers::pi * row / size_.y);
    return 1 - cosine * std::abs(cosine);
  };
  Vec3d above{};
  Vec3d below{};
  for (int y = 0; y < size_.y; ++y) {
    Vec3d row{};
    for (int x = 0; x < size_.x; ++x) {
      const Box texels{{start(0, x), start(1, y), 0}, {start(0, x + 1) - 1, start(1, y + 1) - 1, 0}};
      glm::dvec4 sum{};
      for_each_cell(texels, [&](Vec3i at) { sum += glm::dvec4(usable_texel(map.at(at.x, at.y)), 1); });
      texels_.push_back(pack_radiance(Vec3d(sum) / sum.w));
      row += Vec3d(sum) / (sum.w * size_.x);
    }
    above += row * (std::min(share_above(y + 1), 1.0) - std::min(share_above(y), 1.0));
    below += row * (std::max(share_above(y + 1), 1.0) - std::max(share_above(y), 1.0));
  }
  from_above_ = above;
  from_below_ = below;
}

bool SkyMap::apply(const RenderOptions& options, FramePlan& plan) {
  const bool is_used = plan.daylight.kind == SkyKind::map && options.shading != Shading::path;
  const auto wanted = is_used ? options.sky.map : nullptr;
  const bool changed = std::exchange(source_, wanted) != wanted;
  view_ = {};
  if (!is_used) {
    texels_ = std::vector<std::uint32_t>();
    return changed;
  }
  if (changed) prepare(*source_);
  const auto strength = static_cast<float>(options.sky.strength);
  Lighting& lighting = plan.lighting;
  lighting.from_above = lighting.zenith = strength * from_above_;
  lighting.from_below = lighting.nadir = strength * from_below_;
  if (lighting.plain_background != 0) return changed;
  lighting.horizon = (lighting.zenith + lighting.nadir) / 2.0f;
  view_ = {size_, static_cast<float>(std::fmod(options.sky.map_degrees, 360) / 360), strength};
  return changed;
}

}  // namespace cairn
