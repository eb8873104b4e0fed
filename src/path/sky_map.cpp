#include "path/sky_map.hpp"

#include <algorithm>
#include <cmath>

#include "path/color.hpp"

namespace cairn::paths {
namespace {

constexpr int kWidestSkyMap = 8192;
constexpr uint kMostCellBits = 8;
constexpr float kBrightestTexel = 65408;  ///< In RGB9E5.

/// A program's own map may hold anything.
vec3 texel_at(const Raster<Radiance>& map, int x, int y) {
  const Radiance texel = map.at((x + map.size.width) % map.size.width, std::clamp(y, 0, map.size.height - 1));
  const auto valid = [](float value) { return value > 0 ? std::min(value, 1e20f) : 0; };
  return {valid(texel.r), valid(texel.g), valid(texel.b)};
}

uint pack_shared_exponent(vec3 color) {
  const float peak = peak_of(color) * (1 + 1.0f / 1022);
  const int exponent = peak > 0x1p-16f ? std::min(std::ilogb(peak) + 16, 31) : 0;
  const glm::uvec3 mantissas(glm::min(color * std::ldexp(1.0f, 24 - exponent) + 0.5f, 511.0f));
  return mantissas.r | mantissas.g << 9 | mantissas.b << 18 | static_cast<uint>(exponent) << 27;
}

/// Returns the mean of the texels from `first` up to `end`.
vec3 mean_texel(const Raster<Radiance>& map, glm::ivec2 first, glm::ivec2 end) {
  vec3 sum(0);
  for (int y = first.y; y < end.y; ++y) {
    for (int x = first.x; x < end.x; ++x) sum += texel_at(map, x, y);
  }
  return sum / static_cast<float>((end.x - first.x) * (end.y - first.y));
}

}  // namespace

void add_sky_map(const Raster<Radiance>& map, Tables& tables, PathSky& sky) {
  float peak = 1e-20f;
  for (int y = 0; y < map.size.height; ++y) {
    for (int x = 0; x < map.size.width; ++x) peak = std::max(peak, peak_of(texel_at(map, x, y)));
  }
  const glm::ivec2 full(map.size.width, map.size.height);
  const glm::ivec2 size = glm::min(full, glm::ivec2(kWidestSkyMap, kWidestSkyMap / 2));
  sky.width = size.x;
  sky.height = size.y;
  sky.scale = vec3(peak / kBrightestTexel);
  sky.map = tables.reserve(static_cast<std::size_t>(size.x + 2) * (size.y + 2));
  uint address = sky.map;
  for (int y = -1; y <= size.y; ++y) {
    for (int x = -1; x <= size.x; ++x) {
      const glm::ivec2 at((x + size.x) % size.x, std::clamp(y, 0, size.y - 1));
      tables.put(address++, pack_shared_exponent(mean_texel(map, at * full / size, (at + 1) * full / size) / peak *
                                                 kBrightestTexel));
    }
  }
}

LevelLight add_sky_cells(const Raster<Radiance>& map, Tables& tables, PathSky& sky) {
  const glm::ivec2 full(map.size.width, map.size.height);
  sky.cell_bits = std::min(static_cast<uint>(std::bit_width(static_cast<uint>(full.y))), kMostCellBits);
  const int rows = 1 << sky.cell_bits;
  const glm::ivec2 size(2 * rows, rows);
  const float step = kPi / static_cast<float>(rows);
  const auto fall_of = [&](std::size_t cell) {
    return (static_cast<float>(cell >> (sky.cell_bits + 1)) + 0.5f) * step;
  };
  const auto solid_angle = [&](std::size_t cell) { return step * step * std::sin(fall_of(cell)); };
  std::vector<float> weights(static_cast<std::size_t>(size.x) * size.y);
  float mean = 0;
  for (std::size_t cell = 0; cell < weights.size(); ++cell) {
    // Interpolation spreads each texel into its neighbours.
    const glm::ivec2 at(cell % size.x, cell / size.x);
    weights[cell] = mean_of(mean_texel(map, at * full / size - 1, ((at + 1) * full + size - 1) / size + 1));
    mean += weights[cell] * solid_angle(cell) / (4 * kPi);
  }
  // Scattered rays find the even part of the light well, so only the excess is sampled. See Karlík and others, "MIS
  // Compensation", 2019.
  float excess = 0;
  LevelLight level;
  for (std::size_t cell = 0; cell < weights.size(); ++cell) {
    const float rise = std::max(std::cos(fall_of(cell)), 0.0f);
    level.all += weights[cell] * solid_angle(cell) * rise;
    weights[cell] = std::max(weights[cell] - mean, 0.0f) * solid_angle(cell);
    excess += weights[cell];
    level.sampled += weights[cell] * rise;
  }
  if (!(excess > 0.5f * mean)) return {level.all, 0};
  sky.cells = tables.reserve(weights.size() + 1);
  tables.put_distribution(sky.cells, weights);
  return level;
}

}  // namespace cairn::paths
