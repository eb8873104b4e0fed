#pragma once

// Appends the raw bytes of values. The formats are little-endian, as the machine is.

#include <string>
#include <vector>

#include "base/bytes.hpp"

namespace cairn {

template <typename... T>
  requires(std::is_trivially_copyable_v<T> && ...)
void append(std::string& out, const T&... values) {
  (out.append(reinterpret_cast<const char*>(&values), sizeof values), ...);
}

template <typename T>
Bytes bytes_of(const std::vector<T>& values) {
  return {reinterpret_cast<const std::uint8_t*>(values.data()), values.size() * sizeof(T)};
}

}  // namespace cairn
