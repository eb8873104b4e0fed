// The heights at which water and lava stand. This file is compiled as both C++ and GLSL: see view/glsl.hpp.

#ifdef __cplusplus
#pragma once

namespace cairn::glsl {
using uint = unsigned;
#endif

/// A fluid's *level* is 0 where there is none, 1 to 7 as it flows, and then one of these.
inline constexpr uint kSourceFluid = 8u;
inline constexpr uint kFullFluid = 9u;

/// Returns a level's height in its cell. A source stands at 14/16, and each step of a flow takes off an eighth of that.
// NOLINTNEXTLINE(modernize-avoid-c-style-cast): GLSL has no other cast.
inline float fluid_height(uint level) { return level >= kFullFluid ? 1.0f : float(level) * (7.0f / 64.0f); }

#ifdef __cplusplus
}  // namespace cairn::glsl
#endif
