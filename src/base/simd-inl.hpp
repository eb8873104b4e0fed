// The vector types of the kernels, and the few operations that Highway lacks. Compiled once for each target.

#if defined(CAIRN_BASE_SIMD_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAIRN_BASE_SIMD_INL
#undef CAIRN_BASE_SIMD_INL
#else
#define CAIRN_BASE_SIMD_INL
#endif

#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include <array>
#include <cstdint>
#include <glm/vec3.hpp>

#include "base/aligned.hpp"
#include "base/compiler.hpp"

HWY_BEFORE_NAMESPACE();
namespace cairn::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

inline constexpr hn::CappedTag<float, 16> kFloats;
inline constexpr hn::RebindToSigned<decltype(kFloats)> kInts;
inline constexpr hn::RebindToUnsigned<decltype(kFloats)> kWords;

/// The number of lanes is a divisor of 16.
inline constexpr int kLanes = static_cast<int>(hn::MaxLanes(kFloats));

using Floats = hn::Vec<decltype(kFloats)>;
using Ints = hn::Vec<decltype(kInts)>;
using Words = hn::Vec<decltype(kWords)>;
using Lanes = hn::Mask<decltype(kFloats)>;

HWY_INLINE Floats splat(float value) { return hn::Set(kFloats, value); }
HWY_INLINE Ints splat(std::int32_t value) { return hn::Set(kInts, value); }
HWY_INLINE Words splat(std::uint32_t value) { return hn::Set(kWords, value); }

HWY_INLINE Floats load(const float& first) { return hn::Load(kFloats, &first); }
HWY_INLINE Ints load(const std::int32_t& first) { return hn::Load(kInts, &first); }
HWY_INLINE Words load(const std::uint32_t& first) { return hn::Load(kWords, &first); }
HWY_INLINE Floats load(const std::uint8_t& first) {
  return hn::ConvertTo(kFloats, hn::PromoteTo(kInts, hn::Load(hn::Rebind<std::uint8_t, decltype(kInts)>(), &first)));
}

HWY_INLINE void store(Floats value, float& first) { hn::Store(value, kFloats, &first); }
HWY_INLINE void store(Ints value, std::int32_t& first) { hn::Store(value, kInts, &first); }
HWY_INLINE void store(Words value, std::uint32_t& first) { hn::Store(value, kWords, &first); }

/// Changes only the lanes in `which`.
HWY_INLINE void store_if(Lanes which, Floats value, float& first) {
  store(hn::IfThenElse(which, value, load(first)), first);
}
HWY_INLINE void store_if(Lanes which, Words value, std::uint32_t& first) {
  store(hn::IfThenElse(hn::RebindMask(kWords, which), value, load(first)), first);
}

/// Converts a lane mask to one bit per lane.
HWY_INLINE std::uint32_t bits_of(Lanes lanes) {
  std::uint64_t bits = 0;
  hn::StoreMaskBits(kFloats, lanes, reinterpret_cast<std::uint8_t*>(&bits));
  return static_cast<std::uint32_t>(bits);
}

/// Converts bits to a lane mask. Bit 0 is the first lane.
HWY_INLINE Lanes lanes_of(std::uint32_t bits) {
  const std::uint64_t wide = bits;
  return hn::LoadMaskBits(kFloats, reinterpret_cast<const std::uint8_t*>(&wide));
}

HWY_INLINE Floats clamp01(Floats value) { return hn::Min(hn::Max(value, splat(0.0f)), splat(1.0f)); }
HWY_INLINE Floats mix(Floats from, Floats to, Floats share) { return hn::MulAdd(to - from, share, from); }

/// A position, a direction or a linear colour in each lane.
using Triples = std::array<Floats, 3>;

HWY_INLINE Floats dot(const Triples& a, const Triples& b) {
  return hn::MulAdd(a[0], b[0], hn::MulAdd(a[1], b[1], a[2] * b[2]));
}
HWY_INLINE Floats dot(const Triples& a, glm::vec3 b) { return dot(a, Triples{splat(b.x), splat(b.y), splat(b.z)}); }

/// The least and the greatest of 16 values.
HWY_INLINE float least_of_16(const float& first) {
  Floats least = load(first);
  for (int i = kLanes; i < 16; i += kLanes) least = hn::Min(least, load((&first)[i]));
  return hn::GetLane(hn::MinOfLanes(kFloats, least));
}
HWY_INLINE float greatest_of_16(const float& first) {
  Floats greatest = load(first);
  for (int i = kLanes; i < 16; i += kLanes) greatest = hn::Max(greatest, load((&first)[i]));
  return hn::GetLane(hn::MaxOfLanes(kFloats, greatest));
}

/// For a range-based loop over set bits, from the lowest. `for_each_bit` could not inline a kernel's code.
class SetBits {
 public:
  HWY_INLINE explicit SetBits(std::uint64_t bits) : bits_(bits) {}
  HWY_INLINE SetBits begin() const { return *this; }
  HWY_INLINE static SetBits end() { return SetBits(0); }
  HWY_INLINE bool operator!=(SetBits other) const { return bits_ != other.bits_; }
  HWY_INLINE int operator*() const { return first_set_bit(bits_); }
  HWY_INLINE void operator++() { bits_ &= bits_ - 1; }

 private:
  std::uint64_t bits_;
};

/// Prefetches a range of bytes. It may lie outside any object, so the addresses are computed as integers.
HWY_INLINE void prefetch_bytes(const void* base, int from, int to) {
  for (int byte = from; byte < to; byte += 64) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    hwy::Prefetch(reinterpret_cast<const char*>(reinterpret_cast<std::uintptr_t>(base) + byte));
  }
}

}  // namespace cairn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
