#pragma once

#include <array>
#include <cstddef>

namespace cairn {

/// An array that is aligned for the widest SIMD vector.
template <typename T, std::size_t Count>
struct alignas(64) Aligned : std::array<T, Count> {};

}  // namespace cairn
