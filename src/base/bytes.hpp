#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

namespace cairn {

using Bytes = std::span<const std::uint8_t>;

inline Bytes as_bytes(std::string_view text) {
  return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
}
inline std::string_view as_text(Bytes bytes) { return {reinterpret_cast<const char*>(bytes.data()), bytes.size()}; }

/// Leaves new elements uninitialised, so memory that is never written costs no time and is not resident.
template <typename T>
struct UnsetAllocator : std::allocator<T> {
  void construct(T* /*unset*/) {}
};

/// A byte vector that is not zeroed when it grows.
using Buffer = std::vector<std::uint8_t, UnsetAllocator<std::uint8_t>>;

}  // namespace cairn
