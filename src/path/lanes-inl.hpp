// The types in which the path tracer is written, with a path in each SIMD lane. Compiled once for each target.
//
// The path tracer's `*-glsl.hpp` files are fragments with no guard and no namespace, in a subset of GLSL. They are
// compiled three times: after this file, after path/scalar.hpp, and in a shader. A condition that may differ between
// paths is a `Bool`. It goes to `select`, or to `any_lane` to skip work that no path needs.

#if defined(CAIRN_PATH_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAIRN_PATH_LANES_INL
#undef CAIRN_PATH_LANES_INL
#else
#define CAIRN_PATH_LANES_INL
#endif

#include <concepts>

#include "base/simd-inl.hpp"
#include "path/path_layout-glsl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cairn::paths::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
namespace simd = cairn::HWY_NAMESPACE;
using simd::kFloats, simd::kInts, simd::kLanes, simd::kWords, simd::SetBits;

struct Bool {
  simd::Lanes lanes;
};

struct Real {
  Real() = default;
  HWY_INLINE explicit Real(simd::Floats value) : lanes(value) {}
  HWY_INLINE Real(std::same_as<float> auto value) : lanes(simd::splat(value)) {}

  simd::Floats lanes;
};

struct Uint {
  Uint() = default;
  HWY_INLINE explicit Uint(simd::Words value) : lanes(value) {}
  HWY_INLINE Uint(std::same_as<uint> auto value) : lanes(simd::splat(value)) {}

  simd::Words lanes;
};

struct Real2 {
  HWY_INLINE Real2(Real first, Real second) : x(first), y(second) {}

  Real x, y;
};

struct Real3 {
  Real3() = default;
  HWY_INLINE explicit Real3(Real all) : x(all), y(all), z(all) {}
  HWY_INLINE Real3(Real first, Real second, Real third) : x(first), y(second), z(third) {}
  HWY_INLINE Real3(const vec3& value) : x(value.x), y(value.y), z(value.z) {}

  Real x, y, z;
};

HWY_INLINE Bool operator&&(Bool a, Bool b) { return {hn::And(a.lanes, b.lanes)}; }
HWY_INLINE Bool operator||(Bool a, Bool b) { return {hn::Or(a.lanes, b.lanes)}; }
HWY_INLINE Bool operator!(Bool a) { return {hn::Not(a.lanes)}; }
HWY_INLINE Bool all_lanes(bool value) { return {hn::FirstN(kFloats, value ? kLanes : 0)}; }
HWY_INLINE bool any_lane(Bool which) { return !hn::AllFalse(kFloats, which.lanes); }

HWY_INLINE Real operator+(Real a, Real b) { return Real(a.lanes + b.lanes); }
HWY_INLINE Real operator-(Real a, Real b) { return Real(a.lanes - b.lanes); }
HWY_INLINE Real operator*(Real a, Real b) { return Real(a.lanes * b.lanes); }
HWY_INLINE Real operator/(Real a, Real b) { return Real(a.lanes / b.lanes); }
HWY_INLINE Real operator-(Real a) { return Real(hn::Neg(a.lanes)); }
HWY_INLINE Bool operator<(Real a, Real b) { return {a.lanes < b.lanes}; }
HWY_INLINE Bool operator>(Real a, Real b) { return {a.lanes > b.lanes}; }
HWY_INLINE Bool operator<=(Real a, Real b) { return {a.lanes <= b.lanes}; }
HWY_INLINE Bool operator>=(Real a, Real b) { return {a.lanes >= b.lanes}; }
HWY_INLINE Real select(Bool which, Real yes, Real no) { return Real(hn::IfThenElse(which.lanes, yes.lanes, no.lanes)); }
HWY_INLINE Real min(Real a, Real b) { return Real(hn::Min(a.lanes, b.lanes)); }
HWY_INLINE Real max(Real a, Real b) { return Real(hn::Max(a.lanes, b.lanes)); }
HWY_INLINE Real clamp(Real a, Real low, Real high) { return min(max(a, low), high); }
HWY_INLINE Real abs(Real a) { return Real(hn::Abs(a.lanes)); }
HWY_INLINE Real floor(Real a) { return Real(hn::Floor(a.lanes)); }
HWY_INLINE Real sqrt(Real a) { return Real(hn::Sqrt(a.lanes)); }
HWY_INLINE Real fma(Real a, Real b, Real c) { return Real(hn::MulAdd(a.lanes, b.lanes, c.lanes)); }
HWY_INLINE Real mix(Real from, Real to, Real share) { return fma(to - from, share, from); }

HWY_INLINE Uint operator+(Uint a, Uint b) { return Uint(a.lanes + b.lanes); }
HWY_INLINE Uint operator-(Uint a, Uint b) { return Uint(a.lanes - b.lanes); }
HWY_INLINE Uint operator*(Uint a, Uint b) { return Uint(a.lanes * b.lanes); }
HWY_INLINE Uint operator&(Uint a, Uint b) { return Uint(a.lanes & b.lanes); }
HWY_INLINE Uint operator|(Uint a, Uint b) { return Uint(a.lanes | b.lanes); }
HWY_INLINE Uint operator^(Uint a, Uint b) { return Uint(a.lanes ^ b.lanes); }
HWY_INLINE Uint operator<<(Uint a, uint bits) { return Uint(hn::ShiftLeftSame(a.lanes, static_cast<int>(bits))); }
HWY_INLINE Uint operator>>(Uint a, uint bits) { return Uint(hn::ShiftRightSame(a.lanes, static_cast<int>(bits))); }
HWY_INLINE Bool operator==(Uint a, Uint b) { return {hn::RebindMask(kFloats, a.lanes == b.lanes)}; }
HWY_INLINE Bool operator!=(Uint a, Uint b) { return !(a == b); }
/// Both must be below 2^31.
HWY_INLINE Bool operator<(Uint a, Uint b) {
  return {hn::RebindMask(kFloats, hn::BitCast(kInts, a.lanes) < hn::BitCast(kInts, b.lanes))};
}
HWY_INLINE Uint select(Bool which, Uint yes, Uint no) {
  return Uint(hn::IfThenElse(hn::RebindMask(kWords, which.lanes), yes.lanes, no.lanes));
}
HWY_INLINE Uint min(Uint a, Uint b) { return Uint(hn::Min(a.lanes, b.lanes)); }

/// These convert values below 2^31.
HWY_INLINE Real to_real(Uint a) { return Real(hn::ConvertTo(kFloats, hn::BitCast(kInts, a.lanes))); }
HWY_INLINE Uint to_uint(Real a) { return Uint(hn::BitCast(kWords, hn::ConvertTo(kInts, a.lanes))); }

/// These keep the bits.
HWY_INLINE Real as_real(Uint a) { return Real(hn::BitCast(kFloats, a.lanes)); }
HWY_INLINE Uint as_uint(Real a) { return Uint(hn::BitCast(kWords, a.lanes)); }

HWY_INLINE Uint reverse_bits(Uint a) {
#if HWY_TARGET == HWY_SCALAR
  for (uint bits = 16, mask = 0xFFFF; bits > 0; bits /= 2, mask ^= mask << bits)
    a = (a & mask) << bits | (a >> bits & mask);
  return a;
#else
  static constexpr Aligned<std::uint8_t, 16> kNibbles{{0, 8, 4, 12, 2, 10, 6, 14, 1, 9, 5, 13, 3, 11, 7, 15}};
  static constexpr Aligned<std::uint8_t, 16> kBytes{{3, 2, 1, 0, 7, 6, 5, 4, 11, 10, 9, 8, 15, 14, 13, 12}};
  constexpr hn::Repartition<std::uint8_t, std::remove_const_t<decltype(kWords)> > kOctets;
  const simd::Words nibbles = hn::BitCast(kWords, hn::LoadDup128(kOctets, kNibbles.data()));
  const Uint low(hn::TableLookupBytes(nibbles, (a & 0x0F0F0F0Fu).lanes));
  const Uint high(hn::TableLookupBytes(nibbles, (a >> 4u & 0x0F0F0F0Fu).lanes));
  return Uint(
      hn::TableLookupBytes((low << 4u | high).lanes, hn::BitCast(kWords, hn::LoadDup128(kOctets, kBytes.data()))));
#endif
}

HWY_INLINE Uint word_at(TablePointer tables, Uint address) {
  return Uint(hn::GatherIndex(kWords, tables.at, hn::BitCast(kInts, address.lanes)));
}

HWY_INLINE Real3 operator+(const Real3& a, const Real3& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
HWY_INLINE Real3 operator-(const Real3& a, const Real3& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
HWY_INLINE Real3 operator*(const Real3& a, const Real3& b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
HWY_INLINE Real3 operator*(const Real3& a, Real b) { return {a.x * b, a.y * b, a.z * b}; }
HWY_INLINE Real3 operator-(const Real3& a) { return {-a.x, -a.y, -a.z}; }
HWY_INLINE Real3 select(Bool which, const Real3& yes, const Real3& no) {
  return {select(which, yes.x, no.x), select(which, yes.y, no.y), select(which, yes.z, no.z)};
}
HWY_INLINE Real3 max(const Real3& a, Real b) { return {max(a.x, b), max(a.y, b), max(a.z, b)}; }
HWY_INLINE Real3 abs(const Real3& a) { return {abs(a.x), abs(a.y), abs(a.z)}; }
HWY_INLINE Real3 mix(const Real3& from, const Real3& to, Real share) {
  return {mix(from.x, to.x, share), mix(from.y, to.y, share), mix(from.z, to.z, share)};
}
HWY_INLINE Real dot(const Real3& a, const Real3& b) { return fma(a.x, b.x, fma(a.y, b.y, a.z * b.z)); }

}  // namespace cairn::paths::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
