#pragma once

// The path tracer's functions for one path, in plain floats. See path/lanes-inl.hpp.

#include <bit>

#include "path/path_layout-glsl.hpp"

namespace cairn::paths::scalar {

using Bool = bool;
using Real = float;
using Uint = uint;
using Real2 = vec2;
using Real3 = vec3;
using glm::abs, glm::clamp, glm::dot, glm::floor, glm::max, glm::min, glm::mix, glm::sqrt;

template <typename T>
T select(bool which, T yes, T no) {
  return which ? yes : no;
}

inline bool all_lanes(bool value) { return value; }
inline bool any_lane(bool which) { return which; }
inline float fma(float a, float b, float c) { return a * b + c; }
inline float to_real(uint a) { return static_cast<float>(a); }
inline uint to_uint(float a) { return a >= 0 && a < 0x1p31f ? static_cast<uint>(a) : 0; }
inline float as_real(uint a) { return std::bit_cast<float>(a); }
inline uint as_uint(float a) { return std::bit_cast<uint>(a); }
inline uint word_at(TablePointer tables, uint address) { return tables.at[address]; }

inline uint reverse_bits(uint a) {
  uint reversed = 0;
  for (uint bit = 0; bit < 32; ++bit) reversed |= (a >> bit & 1) << (31 - bit);
  return reversed;
}

#include "path/optics-glsl.hpp"

}  // namespace cairn::paths::scalar
