#pragma once

#include "cairn/render.hpp"
#include "lod/cut.hpp"
#include "view/film-glsl.hpp"
#include "view/lighting-glsl.hpp"

namespace cairn {

using glsl::Film;
using glsl::Lighting;

Film film_for(const RenderOptions& options);

/// Sets up the sun, the sky and the haze of one frame. `content` bounds everything that is drawn.
Lighting lighting_for(const RenderOptions& options, const Camera& camera, const Extent& content);

}  // namespace cairn
