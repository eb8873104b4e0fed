#pragma once

#include <array>
#include <cstddef>

namespace cairn {

/// Aligned for any vector.
template <typename T, std::size_t Count>
struct alignas(64) Aligned : std::array<T, Count> {};

}  // namespace cairn
