#pragma once

// What the land is made of. Colours come in a few steps, so that a brick needs only a small palette.

#include "generate/land.hpp"

namespace cairn {

enum class Ground : std::uint8_t { sand, grass, dust, rock, snow };

Ground ground_of(const Site& site);

/// Of the highest voxel.
Color top_color(const Site& site, Ground ground);

/// Of the rock in a cliff, which lies in strata.
Color strata_color(const Site& site, int y);

/// By the depth of the water, which is above 0.
Color water_color(const Site& site);

/// `t` is first rounded to one of `steps` + 1 values from 0 to 1.
Color blend_in_steps(Color from, Color to, float t, int steps);

}  // namespace cairn
