// Hints to the compiler that standard C++ cannot give. The code is correct without them. Highway has the others:
// HWY_UNROLL, HWY_LIKELY and hwy::Prefetch.

#pragma once

#include <bit>
#include <concepts>

#if defined(__GNUC__) || defined(__clang__)
#define CAIRN_ALWAYS_INLINE [[gnu::always_inline]] inline
#define CAIRN_NOINLINE [[gnu::noinline]]
#define CAIRN_COLD [[gnu::cold]]
#define CAIRN_USED [[gnu::used]]
#else
#define CAIRN_ALWAYS_INLINE inline
#define CAIRN_NOINLINE
#define CAIRN_COLD
#define CAIRN_USED
#endif

namespace cairn {

/// The index of the lowest set bit of a word that is not 0. It saves the test for 0 that `std::countr_zero` makes.
template <std::unsigned_integral Word>
CAIRN_ALWAYS_INLINE constexpr int first_set_bit(Word word) {
#if defined(__GNUC__) || defined(__clang__)
  if constexpr (sizeof word <= sizeof(unsigned)) return __builtin_ctz(word);
  return __builtin_ctzll(word);
#else
  return std::countr_zero(word);
#endif
}

}  // namespace cairn
