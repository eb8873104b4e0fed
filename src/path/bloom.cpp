#include "path/bloom.hpp"

#include <algorithm>

#include "path/color.hpp"

namespace cairn::paths {
namespace {

/// The share of the excess light that is spread at an amount of 1.
constexpr float kBloomShare = 0.16f;

/// The sun would otherwise wash out the whole image.
constexpr float kMostExcess = 48;

/// The glow is the mean of blurs whose widths double, between these fractions of the image's diagonal.
constexpr float kNarrowestGlow = 1.0f / 800;
constexpr float kWidestGlow = 1.0f / 20;

/// Returns an image of half the size, filtered by a tent of four pixels each way.
template <typename Read>
Raster<vec3> halved(Size size, const Read& read) {
  Raster<vec3> half{{(size.width + 1) / 2, (size.height + 1) / 2}, {}};
  half.pixels.resize(static_cast<std::size_t>(half.size.width) * half.size.height);
  const auto tent = [](int at, int tap, int end) { return std::clamp((at + 1) / 2 - 1 + tap, 0, end - 1); };
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      const vec3 light = read(x, y);
      for (int tap = 0; tap < 4 && light != vec3(0); ++tap) {
        const float weight = ((x + tap) % 2 == 1 ? 0.375f : 0.125f) * ((y + tap / 2) % 2 == 1 ? 0.375f : 0.125f);
        half.pixels[static_cast<std::size_t>(tent(y, tap / 2, half.size.height)) * half.size.width +
                    tent(x, tap % 2, half.size.width)] += weight * light;
      }
    }
  }
  return half;
}

/// Interpolates an image at a pixel of one that is twice as large.
vec3 enlarged(const Raster<vec3>& half, int x, int y) {
  const int other_x = std::clamp(x / 2 + 2 * (x % 2) - 1, 0, half.size.width - 1);
  const int other_y = std::clamp(y / 2 + 2 * (y % 2) - 1, 0, half.size.height - 1);
  return glm::mix(glm::mix(half.at(x / 2, y / 2), half.at(other_x, y / 2), 0.25f),
                  glm::mix(half.at(x / 2, other_y), half.at(other_x, other_y), 0.25f), 0.25f);
}

}  // namespace

Bloom::Bloom(const Film& film, float gain, float amount) {
  if (amount == 0) return;
  const auto excess = [&](int x, int y) {
    const vec3 light = vec3(film.pixels()[film.index(x, y)].seen) * gain;
    const float peak = peak_of(light);
    return peak > 1 ? light * (std::min(peak - 1, kMostExcess) / peak) : vec3(0);
  };
  const float diagonal = glm::length(vec2(glm::ivec2(film.size().width, film.size().height)));
  const auto width_of = [&](std::size_t level) { return std::ldexp(2.0f, static_cast<int>(level)) / diagonal; };
  std::vector<Raster<vec3>> levels{halved(film.size(), excess)};
  while (width_of(levels.size()) < kWidestGlow)
    levels.push_back(halved(levels.back().size, [&](int x, int y) { return levels.back().at(x, y); }));

  std::size_t finest = 0;
  while (width_of(finest) < kNarrowestGlow) ++finest;
  const float weight = amount * kBloomShare / static_cast<float>(levels.size() - finest);
  for (std::size_t level = levels.size(); level-- > 0;) {
    Raster<vec3>& own = levels[level];
    for (std::size_t i = 0; i < own.pixels.size(); ++i) {
      own.pixels[i] *= level >= finest ? weight : 0;
      const glm::ivec2 at(i % own.size.width, i / own.size.width);
      if (level + 1 < levels.size()) own.pixels[i] += enlarged(levels[level + 1], at.x, at.y);
    }
  }
  glow_ = std::move(levels.front());
}

vec3 Bloom::at(int x, int y) const { return glow_.pixels.empty() ? vec3(0) : enlarged(glow_, x, y); }

}  // namespace cairn::paths
