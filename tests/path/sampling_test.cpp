#include <gmock/gmock.h>

#include <functional>
#include <set>

#include "base/srgb.hpp"
#include "path/materials.hpp"
#include "path/scalar.hpp"
#include "path/sky_map.hpp"

namespace cairn::paths::scalar {
namespace {

/// Whether directions from `sample` fall into 64 bins of the sphere as often as the integrals of `density` say.
/// Directions with no value, under a surface, are left out of both.
testing::AssertionResult matches_density(const std::function<vec3(float, vec2)>& sample,
                                         const std::function<float(vec3)>& density, float lowest = -1) {
  constexpr uint kSamples = 1 << 14;
  constexpr int kSteps = 192;
  const auto bin_of = [](vec3 way) {
    return std::min(static_cast<int>((way.y + 1) * 4), 7) * 8 +
           std::min(static_cast<int>((std::atan2(way.x, way.z) / kPi + 1) * 4), 7);
  };
  std::array<float, 64> found{};
  std::array<float, 64> expected{};
  for (uint i = 0; i < kSamples; ++i) {
    const Sampler numbers = sampler_for(0, 0, i, 1);
    const vec3 way = sample(random_pair(numbers, 0, kForSkyChoice).x, random_pair(numbers, 0, kForDirection));
    if (way.y > lowest) found[bin_of(way)] += 1.0f / kSamples;
  }
  for (int i = 0; i < kSteps * kSteps; ++i) {
    const vec2 at = (vec2(glm::ivec2(i % kSteps, i / kSteps)) + 0.5f) / float{kSteps};
    const float y = 2 * at.y - 1;
    const vec3 way(std::sqrt(1 - y * y) * std::sin(2 * kPi * at.x), y, std::sqrt(1 - y * y) * std::cos(2 * kPi * at.x));
    if (y > lowest) expected[bin_of(way)] += density(way) * 4 * kPi / (kSteps * kSteps);
  }
  for (std::size_t bin = 0; bin < found.size(); ++bin) {
    if (std::abs(found[bin] - expected[bin]) > 0.001f + 0.03f * expected[bin])
      return testing::AssertionFailure() << "bin " << bin << " has " << found[bin] << ", not " << expected[bin];
  }
  return testing::AssertionSuccess();
}

testing::AssertionResult matches_density(const Bsdf& bsdf) {
  return matches_density([&](float, vec2 u) { return sample_bsdf(bsdf, u); },
                         [&](vec3 way) { return evaluate(bsdf, way).density; }, bsdf.is_medium ? -1.0f : 0.0f);
}

TEST(PathSampling, SurfacesAndMediaScatterWithTheDensitiesThatTheyReport) {
  Tables tables;
  PathScene scene{.gloss = add_gloss_table(tables)};
  scene.tables = tables.pointer();
  const Bsdf matte = matte_bsdf({0, 1, 0}, glm::normalize(vec3(0.7f, 0.5f, 0.2f)), vec3(0.5f));
  EXPECT_TRUE(matches_density(matte));
  for (const vec2 finish : {vec2(0.45f, 1), vec2(1, 1), vec2(0.5f, 0), vec2(0.7f, 0.4f)}) {
    Bsdf glossy = matte;
    add_gloss(scene, glossy, finish.x, finish.y, 1.5f);
    EXPECT_TRUE(matches_density(glossy)) << finish.x << ' ' << finish.y;
  }
  for (const float anisotropy : {-0.6f, 0.0f, 0.7f}) {
    Bsdf medium = matte;
    medium.is_medium = true;
    medium.anisotropy = anisotropy;
    EXPECT_TRUE(matches_density(medium)) << anisotropy;
  }
}

TEST(PathSampling, TheSunAndAMapAreSampledWithTheDensitiesThatTheyReport) {
  const vec3 sun = glm::normalize(vec3(1, 2, -3));
  EXPECT_TRUE(matches_density([&](float, vec2 u) { return sample_cap(sun, 0.8f, u); },
                              [&](vec3 way) { return glm::dot(way - sun, way - sun) < 0.8f ? 1 / (kPi * 0.8f) : 0; }));

  Raster<Radiance> map{{16, 8}, std::vector<Radiance>(128)};
  map.pixels[2 * 16 + 3] = {50, 40, 30};
  map.pixels[5 * 16 + 15] = {0, 0, 90};
  Tables tables;
  tables.reserve(1);
  PathScene scene{.sky = {.turn = 0.25f}};
  ASSERT_GT(add_sky_cells(map, tables, scene.sky).sampled, 0);
  scene.tables = tables.pointer();
  EXPECT_TRUE(matches_density([&](float choice, vec2 u) { return sample_map(scene, choice, u); },
                              [&](vec3 way) { return map_density(scene, way); }));
}

TEST(PathSampling, TheWeightsOfRaysAimedAtABoxAddUpToItsSolidAngle) {
  const vec3 radii(0.5f, 0.2f, 0.9f);
  const vec3 offset(1.1f, -0.8f, 1.3f);
  constexpr uint kSamples = 1 << 14;
  float aimed = 0;
  float hits = 0;
  for (uint i = 0; i < kSamples; ++i) {
    const Sampler numbers = sampler_for(0, 0, i, 2);
    const vec2 u = random_pair(numbers, 0, kForLamp);
    aimed += aim_at_box(offset, radii, 63, random_pair(numbers, 0, kForLampChoice).x, u).weight.x;
    const vec3 way = on_cone({0, 0, 1}, 2 * u.x - 1, u.y);
    const float enters = largest(glm::min((-radii - offset) / way, (radii - offset) / way));
    hits += enters > 0 && enters < least(glm::max((-radii - offset) / way, (radii - offset) / way)) ? 4 * kPi : 0;
  }
  EXPECT_NEAR(aimed / hits, 1, 0.015);
}

TEST(PathSampling, SixteenSamplesFillEveryElementaryIntervalOnce) {
  for (uint pixel = 0; pixel < 20; ++pixel) {
    for (const float columns : {1.0f, 2.0f, 4.0f, 8.0f, 16.0f}) {
      std::set<std::pair<int, int>> cells;
      for (uint i = 32; i < 48; ++i) {
        const vec2 u = random_pair(sampler_for(pixel, 7, i, 0), pixel % kStratifiedSteps, pixel % 11);
        cells.emplace(static_cast<int>(u.x * columns), static_cast<int>(u.y * 16 / columns));
      }
      EXPECT_EQ(cells.size(), 16);
    }
  }
}

TEST(PathSampling, TheApproximationsAreCloseToTheStandardFunctions) {
  for (int i = 0; i <= 255; ++i) {
    const float x = static_cast<float>(i) / 255;
    const vec2 exact(std::cos(2 * kPi * x), std::sin(2 * kPi * x));
    EXPECT_LT(glm::distance(on_circle(x), exact), 2e-5f) << x;
    EXPECT_NEAR(std::remainder(turns_of(exact.y, exact.x) - x, 1.0f), 0, 2e-6);
    EXPECT_NEAR(decay(15 * x) / std::exp(-15 * x), 1, 2e-5);
    EXPECT_NEAR(logarithm(x + 1e-6f), std::log(x + 1e-6f), 2e-6);
    EXPECT_NEAR(linear_of(i), to_linear(static_cast<std::uint8_t>(i)), 4e-4f * x);
  }
}

}  // namespace
}  // namespace cairn::paths::scalar
