#pragma once

// The terrain's surface types. Colours are quantised to a few steps, so that a brick needs only a small palette.

#include "generate/land.hpp"

namespace cairn {

enum class Topsoil : std::uint8_t { sand, grass, dust, rock, snow };

Topsoil ground_of(const Site& site);

/// Returns the colour of a column's highest voxel.
Color top_color(const Site& site, Topsoil ground);

/// Returns the colour of the rock in a cliff at height `y`.
Color strata_color(const Site& site, int y);

/// Returns a colour for the depth of the water, which must be above 0.
Color water_color(const Site& site);

/// Interpolates two colours, with `t` rounded to one of `steps` + 1 values from 0 to 1.
Color blend_in_steps(Color from, Color to, float t, int steps);

}  // namespace cairn
