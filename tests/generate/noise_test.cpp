#include "generate/noise.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <glm/vec2.hpp>
#include <random>

#include "render/reference_caster.hpp"

namespace cairn {
namespace {

// The scalar references: a point at a time, with the same operations in the same order.

float reference_dot(glm::vec2 a, glm::vec2 b) { return a.x * b.x + a.y * b.y; }

struct LatticePoint {
  LatticePoint(glm::vec2 point, std::uint32_t seed, int x, int z) {
    const glm::vec2 corner(std::floor(point.x), std::floor(point.y));
    const std::uint32_t bits = lattice_hash(seed, static_cast<int>(corner.x) + x, static_cast<int>(corner.y) + z);
    random = glm::vec2(bits & 0xFFFF, bits >> 16) / 32768.0f - 1.0f;
    way = point - corner - glm::vec2(x, z);
  }

  glm::vec2 random{};
  glm::vec2 way{};
};

float reference_fractal(glm::vec2 point, const Octaves& octaves) {
  point *= 1 / octaves.wavelength;
  float sum = 0;
  float height = 1.5f;
  for (int octave = 0; octave < octaves.count; ++octave) {
    point = {point.x * 0.8f - point.y * 0.6f + 0.37f, point.x * 0.6f + point.y * 0.8f + 0.61f};
    const auto ramp = [&](int x, int z) {
      const LatticePoint at(point, octaves.seed + octave, x, z);
      return reference_dot(at.random, at.way);
    };
    const auto blend = [](float a, float b, float t) { return a + (b - a) * (t * t * t * (t * (t * 6 - 15) + 10)); };
    const glm::vec2 t = LatticePoint(point, 0, 0, 0).way;
    sum += blend(blend(ramp(0, 0), ramp(1, 0), t.x), blend(ramp(0, 1), ramp(1, 1), t.x), t.y) * height;
    point *= 2;
    height *= octaves.gain;
  }
  return sum;
}

float reference_gullies(glm::vec2 point, glm::vec2 slope, const Octaves& octaves, float depth) {
  float sum = 0;
  float frequency = 1 / octaves.wavelength;
  for (int octave = 0; octave < octaves.count; ++octave) {
    const glm::vec2 across = glm::vec2(slope.y, -slope.x) * (1 / std::sqrt(reference_dot(slope, slope) + 0.1f));
    float height = 0;
    float rise = 0;
    float weights = 0;
    for (int i = 0; i < 9; ++i) {
      const LatticePoint at(point * frequency, octaves.seed + octave, i % 3 - 1, i / 3 - 1);
      const glm::vec2 way = at.way - 0.5f + at.random * 0.3f;
      const float near = std::max(1.44f - reference_dot(way, way), 0.0f);
      const float weight = near * near * near;
      const float t = reference_dot(way, across) - std::floor(reference_dot(way, across)) - 0.5f;
      height += weight * (std::abs(t) * 4 - 1);
      rise += weight * (t * 64 * (0.5f - std::abs(t)));
      weights += weight;
    }
    sum += height / weights * depth;
    slope += across * (rise / weights * (depth * frequency));
    frequency *= 2;
    depth *= octaves.gain;
  }
  return sum;
}

TEST(Noise, EveryInstructionSetGivesTheBitsOfTheScalarReference) {
  constexpr std::size_t kCount = 64 * kNoiseBatch;
  std::mt19937 random(1);
  const auto spread = [&](float limit) {
    std::vector<float> values(kCount);
    for (float& value : values) value = std::uniform_real_distribution(-limit, limit)(random);
    return values;
  };
  const std::array numbers{spread(300), spread(260'000), spread(2), spread(2)};
  const auto& [x, z, east, south] = numbers;
  const Octaves octaves{.seed = 0xFFFFFFFE, .wavelength = 90, .count = 5};
  std::vector<float> hills(kCount);
  std::vector<float> gullies(kCount);
  for (std::size_t i = 0; i < kCount; ++i) {
    hills[i] = reference_fractal({x[i], z[i]}, octaves);
    gullies[i] = reference_gullies({x[i], z[i]}, {east[i], south[i]}, octaves, 20);
  }
  EXPECT_GT(std::ranges::max(hills), 0.7f);
  EXPECT_LT(std::ranges::min(gullies), -15);

  for_each_simd_target([&] {
    std::vector<float> values(kCount);
    fractal_noise({x, z}, octaves, values);
    EXPECT_TRUE(values == hills);
    gully_noise({x, z}, {east, south}, octaves, 20, values);
    EXPECT_TRUE(values == gullies);
  });
}

}  // namespace
}  // namespace cairn
