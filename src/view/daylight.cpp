#include "view/daylight.hpp"

#include <cmath>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>
#include <numbers>

#include "base/error.hpp"
#include "lod/cut.hpp"

namespace cairn {
namespace {

/// Returns the direction to the sun at an equinox, at a latitude of 30 degrees north. South is +Z.
Vec3d sun_at_hour(double hour) {
  const double angle = (hour - 6) / 12 * std::numbers::pi;
  const double noon_elevation = glm::radians(60.0);
  return {std::cos(angle), std::sin(angle) * std::sin(noon_elevation), std::sin(angle) * std::cos(noon_elevation)};
}

SkyKind sky_of_dimension(std::string_view dimension) {
  if (dimension == "nether") return SkyKind::nether;
  return dimension == "end" ? SkyKind::end : SkyKind::atmosphere;
}

Result<void> check_sky_map(const Sky& sky) {
  constexpr auto kBad = ErrorCode::invalid_argument;
  if (!std::isfinite(sky.map_degrees)) return fail(kBad, "the sky's turn must be finite, not {}", sky.map_degrees);
  if (sky.kind != SkyKind::map) return {};
  if (sky.map == nullptr) return fail(kBad, "a sky of the kind 'map' needs an environment map");
  const Size size = sky.map->size;
  if (size.width < 1 || size.height < 1 ||
      sky.map->pixels.size() != static_cast<std::size_t>(size.width) * static_cast<std::size_t>(size.height)) {
    return fail(kBad, "the environment map is {}x{}, but has {} pixels", size.width, size.height,
                sky.map->pixels.size());
  }
  if (std::max(size.width, size.height) > kMaxImageSide) {
    return fail(ErrorCode::too_large, "an environment map of {}x{} is past the limit of {} pixels a side", size.width,
                size.height, kMaxImageSide);
  }
  return {};
}

}  // namespace

Daylight daylight_of(const RenderOptions& options, const Source& source) {
  // The moon is just short of full, so that its shadows at midnight do not run along the grid.
  constexpr double kMoonLeadHours = 13;
  const Sky& sky = options.sky;
  const SkyKind kind = sky.kind == SkyKind::automatic ? sky_of_dimension(source.minecraft.dimension) : sky.kind;
  const Vec3d sun = sky.hour ? sun_at_hour(*sky.hour) : glm::normalize(options.sun);
  return {.kind = kind,
          .sun = sun,
          .moon = sky.hour ? sun_at_hour(*sky.hour + kMoonLeadHours) : -sun,
          .sun_strength = sky.sun_strength.value_or(kind == SkyKind::atmosphere ? 1 : 0)};
}

Result<void> check_surroundings(const RenderOptions& options) {
  constexpr auto kBad = ErrorCode::invalid_argument;
  constexpr double kMostStrength = 1e6;
  const Sky& sky = options.sky;
  if (sky.kind > SkyKind::end) return fail(kBad, "{} is no kind of sky", static_cast<int>(sky.kind));
  if (sky.hour && !(*sky.hour >= 0 && *sky.hour <= 24)) {
    return fail(kBad, "the hour must be from 0 to 24, not {}", *sky.hour);
  }
  for (const auto& [name, value] : {std::pair("sky", sky.strength), {"sun", sky.sun_strength.value_or(1)}}) {
    if (!(value >= 0 && value <= kMostStrength)) {
      return fail(kBad, "the {}'s strength must be from 0 to {}, not {}", name, kMostStrength, value);
    }
  }
  if (!(sky.sun_degrees >= 0 && sky.sun_degrees <= 90)) {
    return fail(kBad, "the sun's diameter must be from 0 to 90 degrees, not {}", sky.sun_degrees);
  }
  if (const double height = options.ground ? options.ground->height.value_or(0) : 0;
      !(std::abs(height) <= kFarthestPoint)) {
    return fail(kBad, "the ground's height must be within 2^40 of zero, not {}", height);
  }
  return check_sky_map(sky);
}

}  // namespace cairn
