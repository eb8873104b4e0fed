#include "view/lighting.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include "base/srgb.hpp"
#include "view/color_words.hpp"

namespace cairn {
namespace {

/// Holds the colours of `Lighting` for one height of the sun, which is the sine of its elevation.
struct SkyColors {
  float sun_height;
  glm::vec3 sunlight;
  glm::vec3 from_above;
  glm::vec3 from_below;
  glm::vec3 zenith;
  glm::vec3 horizon;
  glm::vec3 glow;
  glm::vec3 dusk;
};

/// Below this height of the sun, the moon casts the shadows. Both are dark at the change.
constexpr float kSunsetHeight = -0.04f;

// clang-format off
constexpr auto kSkyByHeight = std::to_array<SkyColors>({
    {-0.32f, {0.085f, 0.120f, 0.200f}, {0.020f, 0.030f, 0.062f}, {0.011f, 0.014f, 0.026f}, {0.002f, 0.004f, 0.015f},
             {0.011f, 0.019f, 0.045f}, {0, 0, 0}, {0, 0, 0}},
    {-0.15f, {0.050f, 0.070f, 0.120f}, {0.045f, 0.058f, 0.125f}, {0.024f, 0.026f, 0.045f}, {0.008f, 0.017f, 0.065f},
             {0.040f, 0.055f, 0.130f}, {0.01f, 0.01f, 0.02f}, {0.24f, 0.06f, -0.05f}},
    {kSunsetHeight, {0, 0, 0}, {0.15f, 0.145f, 0.24f}, {0.09f, 0.07f, 0.08f}, {0.030f, 0.058f, 0.19f},
             {0.19f, 0.16f, 0.28f}, {0.10f, 0.04f, 0.02f}, {0.80f, 0.19f, -0.23f}},
    {0.03f, {1.30f, 0.55f, 0.19f}, {0.23f, 0.22f, 0.32f}, {0.15f, 0.11f, 0.10f}, {0.055f, 0.11f, 0.31f},
             {0.38f, 0.30f, 0.37f}, {0.30f, 0.13f, 0.02f}, {0.70f, 0.16f, -0.30f}},
    {0.20f, {1.35f, 0.96f, 0.56f}, {0.32f, 0.36f, 0.48f}, {0.24f, 0.20f, 0.16f}, {0.10f, 0.23f, 0.56f},
             {0.62f, 0.62f, 0.66f}, {0.48f, 0.29f, 0.10f}, {0.25f, 0.02f, -0.28f}},
    {0.50f, {1.08f, 0.97f, 0.80f}, {0.40f, 0.47f, 0.60f}, {0.30f, 0.27f, 0.23f}, {0.13f, 0.30f, 0.68f},
             {0.66f, 0.76f, 0.876f}, {0.42f, 0.30f, 0.14f}, {0, 0, 0}},
});
// clang-format on

float fraction_between(float from, float to, double value) {
  return std::clamp((static_cast<float>(value) - from) / (to - from), 0.0f, 1.0f);
}

bool is_night(const RenderOptions& options, const Daylight& daylight) {
  return options.sky.hour && static_cast<float>(daylight.sun.y) < kSunsetHeight;
}

Lighting plain_day(const Film& film) {
  const SkyColors& day = kSkyByHeight.back();
  return {.sunlight = day.sunlight,
          .from_above = day.from_above,
          .from_below = day.from_below,
          .from_bounce = {0.10f, 0.08f, 0.05f},
          .zenith = day.zenith,
          .horizon = glsl::radiance_shown_as({1, film.tone_mapped}, {0.66f, 0.76f, 0.86f}),
          .nadir = {0.30f, 0.42f, 0.58f},
          .glow = day.glow};
}

Lighting sky_at_hour(const RenderOptions& options, const Daylight& daylight) {
  const auto* upper = std::ranges::find_if(&kSkyByHeight[1], &kSkyByHeight.back(), [&](const SkyColors& colors) {
    return colors.sun_height > static_cast<float>(daylight.sun.y);
  });
  const SkyColors& lower = upper[-1];
  const float share = fraction_between(lower.sun_height, upper->sun_height, daylight.sun.y);
  const auto blend = [&](glm::vec3 SkyColors::* color) { return glm::mix(lower.*color, (*upper).*color, share); };
  const float moonrise = is_night(options, daylight) ? fraction_between(0, 0.15f, daylight.moon.y) : 1;
  const float darkness = fraction_between(0, -0.25f, daylight.sun.y);
  const glm::vec3 sunlight = blend(&SkyColors::sunlight) * moonrise;
  constexpr double kSmallestDiscDegrees = 0.5;
  const double radius = glm::radians(std::max(options.sky.sun_degrees, kSmallestDiscDegrees)) / 2;
  return {.sunlight = sunlight,
          .from_above = blend(&SkyColors::from_above),
          .from_below = blend(&SkyColors::from_below),
          .from_bounce = sunlight * glm::vec3(0.09f, 0.08f, 0.06f),
          .zenith = blend(&SkyColors::zenith),
          .horizon = blend(&SkyColors::horizon),
          .nadir = 0.5f * blend(&SkyColors::zenith) + 0.32f * blend(&SkyColors::horizon),
          .glow = blend(&SkyColors::glow),
          .dusk = blend(&SkyColors::dusk),
          .sun_disc = is_night(options, daylight) ? glm::vec3(0) : 5.0f * sunlight,
          .moon_disc = glm::vec3(0.80f, 0.84f, 0.90f) * (0.15f + 0.85f * darkness),
          .disc_size = static_cast<float>(1 - std::cos(radius)),
          .stars = darkness * darkness};
}

/// Replaces the atmosphere's colours with those of another kind of sky. The sun stays.
void surround(Lighting& lighting, const Sky& sky, SkyKind kind) {
  const auto set = [&](glm::vec3 from_above, glm::vec3 from_below, glm::vec3 pole, glm::vec3 horizon) {
    lighting = {.sunlight = lighting.sunlight,
                .from_above = from_above,
                .from_below = from_below,
                .zenith = pole,
                .horizon = horizon,
                .nadir = pole};
  };
  if (kind == SkyKind::nether) {
    set({0.26f, 0.17f, 0.14f}, {0.20f, 0.09f, 0.06f}, {0.035f, 0.004f, 0.003f}, {0.10f, 0.012f, 0.007f});
  } else if (kind == SkyKind::end) {
    set({0.40f, 0.35f, 0.48f}, {0.13f, 0.10f, 0.19f}, {0.006f, 0.003f, 0.012f}, {0.028f, 0.014f, 0.050f});
  } else {
    const glm::vec3 even = kind == SkyKind::even ? linear_color(sky.color) : glm::vec3(0);
    set(even, even, even, even);
  }
}

/// Returns the distance over which haze halves the light, or 0 if the sky has no haze.
double haze_reach(SkyKind kind, const Extent& content) {
  constexpr double kNetherReach = 350;
  // The lower limit keeps a small model clear.
  constexpr double kShortestReach = 2000;
  if (kind == SkyKind::even || kind == SkyKind::map) return 0;
  if (kind == SkyKind::nether) return kNetherReach;
  return std::max(kShortestReach, 1.5 * glm::distance(content.low, content.high));
}

}  // namespace

Film film_for(const RenderOptions& options) {
  if (options.shading == Shading::flat) return {.gain = 1, .tone_mapped = 0};
  return {.gain = static_cast<float>(std::exp2(options.exposure)), .tone_mapped = 1};
}

Vec3d key_light_of(const RenderOptions& options, const Daylight& daylight) {
  if (!options.sky.hour) return daylight.sun;
  // A light on the horizon would cast endless shadows, so it stops a little above.
  constexpr double kLowestHeight = 0.07;
  const Vec3d toward = is_night(options, daylight) ? daylight.moon : daylight.sun;
  return glm::normalize(Vec3d(toward.x, std::max(toward.y, kLowestHeight), toward.z));
}

Lighting lighting_for(const RenderOptions& options, const Camera& camera, const Extent& content, const Source& source) {
  const Film film = film_for(options);
  const Daylight daylight = daylight_of(options, source);
  Lighting lighting = options.sky.hour ? sky_at_hour(options, daylight) : plain_day(film);
  if (daylight.kind != SkyKind::atmosphere) surround(lighting, options.sky, daylight.kind);
  lighting.sun = key_light_of(options, daylight);
  lighting.sun_in_sky = daylight.sun;
  lighting.moon_in_sky = daylight.moon;

  const glm::vec3 sun_filter = linear_color(options.sky.sun_color) * static_cast<float>(daylight.sun_strength);
  for (glm::vec3* color : {&lighting.sunlight, &lighting.from_bounce, &lighting.sun_disc, &lighting.moon_disc}) {
    *color *= sun_filter;
  }
  const auto strength = static_cast<float>(options.sky.strength);
  for (glm::vec3* color : {&lighting.from_above, &lighting.from_below, &lighting.zenith, &lighting.horizon,
                           &lighting.nadir, &lighting.glow, &lighting.dusk}) {
    *color *= strength;
  }
  lighting.stars *= strength;

  if (options.background && !options.transparent) {
    // The background must come out of the film as exactly this colour, whatever the exposure.
    lighting.horizon = glsl::radiance_shown_as(film, linear_color(*options.background));
    lighting.plain_background = 1;
    lighting.disc_size = 0;
  }
  // An orthographic view conveys no distance, so it has no haze.
  const double reach = haze_reach(daylight.kind, content);
  if (camera.projection == Projection::orthographic || reach == 0) return lighting;
  lighting.haze_start = static_cast<float>(content.distance_to(camera.eye));
  lighting.haze_per_voxel = static_cast<float>(options.haze / reach);
  return lighting;
}

Backdrop backdrop_for(const RenderOptions& options, std::optional<double> ground, Vec3l anchor) {
  Backdrop backdrop{.transparent = options.transparent ? 1u : 0u};
  if (!ground || !options.ground) return backdrop;
  backdrop.ground_color = pack_rgba(options.ground->color);
  backdrop.ground_height = static_cast<float>(*ground - static_cast<double>(anchor.y));
  return backdrop;
}

}  // namespace cairn
