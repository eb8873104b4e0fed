// Bit operations on vectors of integers, and conversions that need not saturate. Compiled once for each target.

#if defined(CAIRN_RENDER_LANE_BITS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAIRN_RENDER_LANE_BITS_INL
#undef CAIRN_RENDER_LANE_BITS_INL
#else
#define CAIRN_RENDER_LANE_BITS_INL
#endif

#include "base/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cairn::HWY_NAMESPACE {

HWY_INLINE Ints int_bits(Floats value) { return hn::BitCast(kInts, value); }
HWY_INLINE Lanes float_lanes(hn::Mask<decltype(kInts)> lanes) { return hn::RebindMask(kFloats, lanes); }

HWY_INLINE Ints choose(Lanes which, Ints yes, Ints no) {
  return int_bits(hn::IfThenElse(which, hn::BitCast(kFloats, yes), hn::BitCast(kFloats, no)));
}
HWY_INLINE Ints only(Lanes which, Ints value) { return hn::IfThenElseZero(hn::RebindMask(kInts, which), value); }

/// Rounds a value within 2^22 of zero to the nearest integer. Only the low 22 bits of the result are valid.
HWY_INLINE Ints low_bits(Floats value) { return int_bits(value + splat(0x1.8p23f)); }

/// Does the same, with all bits valid.
HWY_INLINE Ints nearest_int(Floats value) { return low_bits(value) - int_bits(splat(0x1.8p23f)); }

/// Returns the bits from `first` to `last`, which are from 0 to 31.
HWY_INLINE Ints bit_span(Ints first, Ints last) { return hn::AndNot(splat(-2) << last, splat(-1) << first); }

/// These return the number of a word's lowest or highest bit, from the exponent of a float. It is 1 if there is none.
HWY_INLINE Ints exponent_of(Ints value) {
  return (hn::ShiftRight<23>(int_bits(hn::ConvertTo(kFloats, value))) + splat(1)) & splat(31);
}
HWY_INLINE Ints lowest_bit(Ints word) { return exponent_of(word & hn::Neg(word)); }
HWY_INLINE Ints highest_bit(Ints word) {
  // With no two adjacent bits, the conversion cannot round up to the next power of two.
  const Words bits = hn::BitCast(kWords, word);
  return exponent_of(hn::BitCast(kInts, hn::AndNot(hn::ShiftRight<1>(bits), bits))) |
         hn::BitCast(kInts, hn::ShiftRight<27>(hn::BitCast(kWords, hn::ShiftRight<31>(word))));
}

/// Returns the OR of all lanes.
HWY_INLINE std::uint32_t union_of(Ints words) {
  Aligned<std::int32_t, 16> lanes;
  store(words, lanes[0]);
  std::int32_t all = 0;
  for (int lane = 0; lane < kLanes; ++lane) all |= lanes[lane];
  return static_cast<std::uint32_t>(all);
}

}  // namespace cairn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
