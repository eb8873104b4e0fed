#pragma once

#include "cairn/render.hpp"
#include "lod/cut.hpp"
#include "view/daylight.hpp"
#include "view/film-glsl.hpp"
#include "view/lighting-glsl.hpp"

namespace cairn {

using glsl::Backdrop;
using glsl::Film;
using glsl::Lighting;

Film film_for(const RenderOptions& options);

/// Returns the direction toward what casts shadows in real time: the sun or, at night, the moon.
Vec3d key_light_of(const RenderOptions& options, const Daylight& daylight);

/// Sets up the sun, the sky and the haze of one frame. `content` bounds everything that is drawn. A sky that is a map
/// is left black, for `SkyMap` to fill in.
Lighting lighting_for(const RenderOptions& options, const Camera& camera, const Extent& content,
                      const Source& source = {});

/// `ground` is the ground's height in the world, and `anchor` is the origin of frame space.
Backdrop backdrop_for(const RenderOptions& options, std::optional<double> ground, Vec3l anchor);

}  // namespace cairn
