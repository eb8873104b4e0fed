#pragma once

#include <cstdint>
#include <cstring>
#include <span>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace cairn {

/// Copies aligned 32-bit words with non-temporal stores, which bypass the cache, and so need not read the destination
/// first. That is twice as fast for an array too large to stay in the cache. Call `end_stream_copies` before others
/// read it.
inline void stream_copy(std::span<const std::byte> from, void* to) {
#ifdef __SSE2__
  // NOLINTBEGIN(portability-simd-intrinsics): Highway has these only through its dispatch, which a line does not repay.
  auto* out = static_cast<std::byte*>(to);
  std::size_t at = 0;
  const auto copy_word = [&] {
    int word = 0;
    std::memcpy(&word, &from[at], sizeof word);
    _mm_stream_si32(reinterpret_cast<int*>(out + at), word);
  };
  for (; at < from.size() && reinterpret_cast<std::uintptr_t>(out + at) % sizeof(__m128i) != 0; at += 4) copy_word();
  for (; at + sizeof(__m128i) <= from.size(); at += sizeof(__m128i))
    _mm_stream_si128(reinterpret_cast<__m128i*>(out + at),
                     _mm_loadu_si128(reinterpret_cast<const __m128i*>(&from[at])));
  for (; at < from.size(); at += 4) copy_word();
  // NOLINTEND(portability-simd-intrinsics)
#else
  std::memcpy(to, from.data(), from.size());
#endif
}

inline void end_stream_copies() {
#ifdef __SSE2__
  _mm_sfence();
#endif
}

}  // namespace cairn
