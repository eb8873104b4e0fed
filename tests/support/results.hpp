#pragma once

#include <fmt/core.h>

#include <ostream>
#include <stdexcept>
#include <string>

#include "cairn/geometry.hpp"
#include "cairn/material.hpp"
#include "cairn/result.hpp"

namespace cairn {

/// Returns the value, or fails the test with the error.
template <typename T>
T must(Result<T> result) {
  if (!result) throw std::runtime_error(result.error().message);
  if constexpr (!std::is_void_v<T>) return std::move(*result);
}

/// Returns the error's message, or "(no error)".
template <typename T>
std::string error_of(const Result<T>& result) {
  return result ? "(no error)" : result.error().message;
}

inline std::ostream& operator<<(std::ostream& out, Color color) {
  return out << fmt::format("rgb({}, {}, {})", color.r, color.g, color.b);
}

inline std::ostream& operator<<(std::ostream& out, const Box& box) {
  return out << fmt::format("({}, {}, {}) to ({}, {}, {})", box.min.x, box.min.y, box.min.z, box.max.x, box.max.y,
                            box.max.z);
}

}  // namespace cairn

namespace glm {

template <typename T>
std::ostream& operator<<(std::ostream& out, const vec<3, T>& v) {
  return out << fmt::format("({}, {}, {})", v.x, v.y, v.z);
}

}  // namespace glm
