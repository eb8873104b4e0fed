#pragma once

// The terrain's surface types. Colours are quantised to a few steps, so that a brick needs only a small palette. These
// functions run for every column, and so are inline.

#include "generate/land.hpp"
#include "generate/noise.hpp"

namespace cairn {

enum class Topsoil : std::uint8_t { sand, grass, dust, rock, snow };

/// Interpolates two colours, with `t` rounded to one of `steps` + 1 values from 0 to 1.
inline Color blend_in_steps(Color from, Color to, float t, int steps) {
  const int step = static_cast<int>(std::clamp(t, 0.0f, 1.0f) * static_cast<float>(2 * steps) + 1) / 2;
  const int weight = 256 * step / steps;
  const auto channel = [&](int a, int b) { return static_cast<std::uint8_t>((a * (256 - weight) + b * weight) >> 8); };
  return {channel(from.r, to.r), channel(from.g, to.g), channel(from.b, to.b)};
}

inline Topsoil ground_of(const Site& site) {
  const float slope = site.slope + 0.18f * site.grain;
  // Snow reaches lower in gullies, and the higher it lies, the steeper the ground that it clings to.
  const float above_snow = site.height - site.snow_line + 9 * site.grain - 34 * site.gully;
  if (above_snow > 0 && slope < 1.05f + std::min(above_snow / 80, 0.65f)) return Topsoil::snow;
  if (slope > 1.25f - 0.75f * smoothstep(-70, 0, above_snow) || above_snow > -10) return Topsoil::rock;
  if (site.height < 0.7f + 2.3f * site.shore + 0.8f * site.grain) return Topsoil::sand;
  return site.arid + 0.25f * site.grain + 0.5f * site.slope - 0.45f * site.woods > 0.95f ? Topsoil::dust
                                                                                         : Topsoil::grass;
}

inline Color grass_color(const Site& site) {
  constexpr Color kLush{84, 132, 50};
  constexpr Color kMeadow{136, 158, 66};
  constexpr Color kShaded{60, 100, 44};
  constexpr Color kAlpine{132, 134, 80};
  constexpr Color kParched{176, 160, 84};
  const float fray = 0.14f * site.grain;
  Color color = blend_in_steps(kLush, kMeadow, 0.5f + 0.7f * site.season + 0.2f * site.gully + 2 * fray, 5);
  color = blend_in_steps(color, kShaded, 0.7f * site.woods + fray, 4);
  color = blend_in_steps(color, kAlpine, smoothstep(0.4f, 0.85f, site.height / site.snow_line) + fray, 4);
  return blend_in_steps(color, kParched, 1.3f * site.arid + fray, 5);
}

/// Returns the colour of the rock in a cliff at height `y`.
inline Color strata_color(const Site& site, int y) {
  static constexpr std::array<Color, 8> kRed{{{176, 92, 58},
                                              {192, 112, 68},
                                              {158, 78, 54},
                                              {206, 140, 88},
                                              {184, 102, 62},
                                              {226, 190, 142},
                                              {140, 72, 54},
                                              {198, 124, 76}}};
  static constexpr std::array<Color, 8> kGrey{{{138, 133, 127},
                                               {146, 140, 132},
                                               {128, 124, 121},
                                               {154, 147, 136},
                                               {134, 129, 124},
                                               {162, 154, 141},
                                               {120, 117, 116},
                                               {142, 136, 128}}};
  // Beds are two or four voxels thick, and dip gently.
  const int level = (y + static_cast<int>(40 + 16 * site.season)) / 2;
  const int bed = (lattice_hash(1, level / 2, 0) & 1) != 0 ? level : level & ~1;
  return (site.arid + 0.15f * site.grain > 0.4f ? kRed : kGrey)[lattice_hash(2, bed, 0) % 8];
}

/// Returns the colour of a column's highest voxel.
inline Color top_color(const Site& site, Topsoil ground) {
  switch (ground) {
    case Topsoil::sand:
      return blend_in_steps({196, 176, 128}, {232, 214, 164}, 0.6f * site.height + 0.3f * site.grain, 2);
    case Topsoil::grass: return grass_color(site);
    case Topsoil::dust:
      return blend_in_steps({190, 124, 76}, {208, 158, 100}, 0.7f + 0.6f * site.grain - site.slope, 3);
    case Topsoil::snow: return {240, 244, 250};
    case Topsoil::rock: break;
  }
  return strata_color(site, site.top());
}

/// Returns a colour for the depth of the water, which must be above 0.
inline Color water_color(const Site& site) {
  const float depth = -site.height;
  if (depth < 0.45f + 0.35f * site.grain && site.shore > 0.5f) return {214, 234, 228};
  if (depth < 5) return blend_in_steps({112, 196, 186}, {44, 148, 172}, depth / 5, 6);
  return blend_in_steps({44, 148, 172}, {20, 74, 128}, (depth - 5) / 20, 14);
}

}  // namespace cairn
