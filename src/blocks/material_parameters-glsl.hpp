// The physical parameters of a material. This file is compiled as both C++ and GLSL: see view/glsl.hpp.

#ifdef __cplusplus
#pragma once

namespace cairn::glsl {
#endif

/// Describes how a surface emits and scatters light. The base colour is not here, because it varies by voxel and texel.
struct MaterialParameters {
  float emission;   ///< The emitted radiance, as a multiple of the base colour.
  float roughness;  ///< From 0, polished, to 1, matte.
  float metalness;  ///< From 0, a dielectric, to 1, a conductor.
  float ior;        ///< The index of refraction.
};

/// These are the parameters of a voxel that has only a colour.
inline constexpr MaterialParameters kMatte = {0.0f, 1.0f, 0.0f, 1.5f};

#ifdef __cplusplus
}  // namespace cairn::glsl
#endif
