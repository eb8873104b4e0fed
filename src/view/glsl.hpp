// Lets the `*-glsl.hpp` files compile as both C++ and GLSL, so that the CPU and the shaders share one definition.
//
// Those files keep to what the languages have in common: float literals end in `f`, arguments are passed by value,
// conversions are written as `float(x)`, and structs have no default values and no swizzles. A struct made of 32-bit
// scalars, vectors and matrices has the same layout in GLM as in GLSL's scalar block layout.

#ifdef __cplusplus
#pragma once

#include <cstdint>
#include <glm/common.hpp>
#include <glm/exponential.hpp>
#include <glm/geometric.hpp>
#include <glm/mat3x2.hpp>
#include <glm/mat3x3.hpp>
#include <glm/vec4.hpp>
#include <glm/vector_relational.hpp>

namespace cairn::glsl {

using glm::abs, glm::clamp, glm::floor, glm::max, glm::min, glm::mix, glm::sqrt, glm::uintBitsToFloat;
using glm::ivec2, glm::ivec3, glm::mat3, glm::mat3x2, glm::uint, glm::vec2, glm::vec3, glm::vec4;

static_assert(sizeof(vec3) == 12 && alignof(vec4) == 4, "GLM's types must be packed, as in the scalar block layout");

}  // namespace cairn::glsl

/// Marks a function that C++ can evaluate at compile time.
#define CAIRN_GLSL_CONSTEXPR constexpr

/// Declares the type of a device address at which a shader finds an array `at` of `Element`.
// NOLINTNEXTLINE(bugprone-macro-parentheses): `Name` is being declared, so it cannot have parentheses.
#define CAIRN_GLSL_POINTER(Name, Element) using Name = std::uint64_t

/// Begins the struct that a shader receives as push constants.
#define CAIRN_GLSL_PUSH_CONSTANTS struct

#else

#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference_uvec2 : require
#extension GL_EXT_scalar_block_layout : require

#define inline
#define constexpr const
#define CAIRN_GLSL_CONSTEXPR
#define CAIRN_GLSL_POINTER(Name, Element) \
  layout(buffer_reference, scalar, buffer_reference_align = 4) readonly buffer Name { Element at[]; }
#define CAIRN_GLSL_PUSH_CONSTANTS layout(push_constant, scalar) uniform

#endif
