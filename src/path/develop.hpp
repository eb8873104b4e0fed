#pragma once

#include "cairn/render.hpp"
#include "path/film.hpp"

namespace cairn::paths {

/// Maps exposed radiance to a linear colour from 0 to 1. It changes nothing below a knee, so a surface in even light
/// keeps its colour. Above that it rolls off, and very bright light of any hue ends in white.
vec3 tone_map(vec3 radiance);

/// Denoises a film if it is meant for that, and makes all of a frame's images but its depth.
Result<void> develop_film(Film film, const PathCamera& camera, const RenderOptions& options, Frame& frame);

}  // namespace cairn::paths
