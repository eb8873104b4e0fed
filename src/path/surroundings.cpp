#include "path/surroundings.hpp"

#include <glm/trigonometric.hpp>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "path/atmosphere.hpp"
#include "path/color.hpp"
#include "path/sky_map.hpp"

namespace cairn::paths {
namespace {

constexpr Size kAtmosphereMap{128, 96};

/// Above the air. With it, white ground under a high sun has a radiance of about 1.
constexpr float kSunIrradiance = 4.1f;

/// The real sky is darker than photographs have taught us to expect, since they lift the shadows.
constexpr float kSkyLift = 2.1f;

/// It lights the scene more still, for the clouds and the bright land that a clear sky over one model lacks.
constexpr float kSkyFill = 1.4f;

/// The blue hour comes from light that has been scattered many times, which the model of the air has too little of.
constexpr vec3 kTwilight{0.020f, 0.038f, 0.095f};

/// Moonlight is far brighter than in nature, and blue, as the eye that is used to the dark sees it.
constexpr vec3 kMoonIrradiance{0.11f, 0.17f, 0.32f};

/// Returns how much the eye brightens the light of a low sun, by the sine of its height.
float adaptation(float sun_height) {
  return 1 + 1.5f * glm::smoothstep(0.45f, 0.0f, sun_height) + 4 * glm::smoothstep(0.04f, -0.1f, sun_height);
}

/// The sky and the sun, before their strengths.
struct Skylight {
  Raster<Radiance> map;
  vec3 direction{0, 1, 0};
  vec3 irradiance{};
  float on_ground = 0;  ///< The map's irradiance on level ground.
};

Result<Skylight> light_of_atmosphere(const Daylight& daylight) {
  const vec3 sun = daylight.sun;
  const vec3 moon = daylight.moon;
  const Atmosphere by_sun(sun);
  const Atmosphere by_moon(moon);
  const float sunlight = kSunIrradiance * adaptation(sun.y);
  const vec3 moonlight = kMoonIrradiance * glm::smoothstep(-0.01f, -0.12f, sun.y);
  const vec3 twilight = kTwilight * glm::smoothstep(0.12f, 0.0f, sun.y) * glm::smoothstep(-0.26f, -0.02f, sun.y);
  const auto radiance = [&](vec3 direction) {
    // The night sky has a faint glow of its own.
    const vec3 night =
        moonlight.b > 0 ? moonlight * (0.5f * by_moon.radiance(direction) + vec3(0.014f, 0.014f, 0.016f)) : vec3(0);
    return kSkyLift * (sunlight * by_sun.radiance(direction) + night) + twilight * (1.3f - 0.6f * direction.y);
  };

  Skylight light{
      .map = {kAtmosphereMap, std::vector<Radiance>(std::size_t{kAtmosphereMap.width} * kAtmosphereMap.height)}};
  const bool is_day = sun.y > -0.01f;
  light.direction = is_day ? sun : moon;
  light.irradiance = (is_day ? sunlight * by_sun.transmittance() : moonlight * by_moon.transmittance()) *
                     glm::smoothstep(-0.01f, 0.02f, light.direction.y);

  constexpr int kRows = kAtmosphereMap.height / 2;
  const auto root_of_height = [](int row) { return 1 - (static_cast<float>(row) + 0.5f) / kRows; };
  const auto texel = [&](int x, int y) -> Radiance& {
    return light.map.pixels[static_cast<std::size_t>(y) * kAtmosphereMap.width + x];
  };
  CAIRN_TRY(parallel_for(kRows, [&](std::size_t row) -> Result<void> {
    const float y = root_of_height(static_cast<int>(row)) * root_of_height(static_cast<int>(row));
    for (int x = 0; x < kAtmosphereMap.width; ++x) {
      const float heading = 2 * kPi * ((static_cast<float>(x) + 0.5f) / kAtmosphereMap.width - 0.5f);
      const float across = std::sqrt(1 - y * y);
      texel(x, static_cast<int>(row)) =
          std::bit_cast<Radiance>(radiance({across * std::sin(heading), y, -across * std::cos(heading)}));
    }
    return {};
  }));

  vec3 mean(0);
  for (int y = 0; y < kRows; ++y) {
    const float weight = 4 * std::pow(root_of_height(y), 3.0f) / (kRows * kAtmosphereMap.width);
    for (int x = 0; x < kAtmosphereMap.width; ++x) mean += weight * std::bit_cast<vec3>(texel(x, y));
  }
  light.on_ground = kPi * mean_of(mean);
  // Below the horizon lies grey land, so far off that haze hides all but its brightness.
  const vec3 land =
      1.3f * mean + 0.17f * vec3(0.8f, 1, 1) * light.irradiance * (std::max(light.direction.y, 0.0f) / kPi);
  for (int y = 0; y < kRows; ++y) {
    const float depth = 1 - std::exp(-5 * root_of_height(y) * root_of_height(y));
    for (int x = 0; x < kAtmosphereMap.width; ++x)
      texel(x, kAtmosphereMap.height - 1 - y) =
          std::bit_cast<Radiance>(glm::mix(std::bit_cast<vec3>(texel(x, kRows - 1)), land, depth));
  }
  return light;
}

/// Sets the sky of any kind but the atmosphere.
LevelLight set_plain_sky(SkyKind kind, const Sky& given, Tables& tables, PathSky& sky) {
  if (kind == SkyKind::map) {
    add_sky_map(*given.map, tables, sky);
    sky.turn = static_cast<float>(given.map_degrees / 360 - std::floor(given.map_degrees / 360));
    return add_sky_cells(*given.map, tables, sky);
  }
  if (kind == SkyKind::nether) {
    sky.scale = {0.11f, 0.018f, 0.012f};
    sky.ambient = {0.16f, 0.11f, 0.09f};
  } else if (kind == SkyKind::end) {
    sky.scale = {0.42f, 0.38f, 0.52f};
    sky.seen = 0.03f;
    sky.stars = 0.5f;
  } else {
    sky.scale = linear_color(given.color);
  }
  return {kPi * mean_of(sky.scale), 0};
}

}  // namespace

Result<PathSky> add_surroundings(const FramePlan& plan, const RenderOptions& options, Tables& tables) {
  const Daylight& daylight = plan.daylight;
  PathSky sky{.seen = 1, .sun = daylight.sun, .irradiance = vec3(daylight.sun.y > 0 ? kPi : 0)};
  LevelLight from_sky;
  if (daylight.kind == SkyKind::atmosphere) {
    CAIRN_ASSIGN(const Skylight light, light_of_atmosphere(daylight));
    add_sky_map(light.map, tables, sky);
    sky.squeezed = 1;
    sky.scale *= kSkyFill;
    sky.seen = 1 / kSkyFill;
    sky.sun = light.direction;
    sky.irradiance = light.irradiance;
    sky.stars = 1.2f * glm::smoothstep(-0.08f, -0.22f, static_cast<float>(daylight.sun.y));
    from_sky.all = light.on_ground * kSkyFill;
  } else {
    from_sky = set_plain_sky(daylight.kind, options.sky, tables, sky);
  }
  const auto strength = static_cast<float>(options.sky.strength);
  sky.scale *= strength;
  sky.ambient *= strength;
  sky.stars *= strength;
  sky.irradiance *= linear_color(options.sky.sun_color) * static_cast<float>(daylight.sun_strength);

  const float from_sun = mean_of(sky.irradiance);
  const float level = from_sun * std::max(sky.sun.y, 0.0f);
  sky.daylight = level + from_sky.all * strength;
  sky.sun_share = level / std::max(sky.daylight, 1e-20f);
  sky.bright_share = from_sky.sampled * strength / std::max(sky.daylight, 1e-20f);
  if (from_sun > 0) {
    constexpr double kNarrowestSun = 0.1;
    const double chord = 2 * std::sin(glm::radians(std::max(options.sky.sun_degrees, kNarrowestSun)) / 4);
    sky.chord2 = static_cast<float>(chord * chord);
  }
  if (sky.cells != 0 && strength > 0) sky.map_share = from_sun > 0 ? 0.5f : 1;
  sky.haze_start = plan.lighting.haze_start;
  if (sky.haze_start > 0) {
    // From outside, the usual haze starts behind a model, and only takes the ground into the horizon.
    constexpr double kLargestModel = 500;
    const double depth = std::min(glm::distance(plan.reach.exact.low, plan.reach.exact.high), kLargestModel);
    sky.haze_start += static_cast<float>(depth / std::max(options.haze, 1.0));
  }
  sky.haze_per_voxel = plan.lighting.haze_per_voxel;
  sky.haze_glows = daylight.kind == SkyKind::nether || daylight.kind == SkyKind::end ? 1 : 0;
  return sky;
}

}  // namespace cairn::paths
