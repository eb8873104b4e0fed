// The mesher's vectors, which hold a column of a chunk in each lane. Compiled once for each target.

#if defined(CAIRN_MESH_WORDS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAIRN_MESH_WORDS_INL
#undef CAIRN_MESH_WORDS_INL
#else
#define CAIRN_MESH_WORDS_INL
#endif

#include <hwy/highway.h>

#include "base/compiler.hpp"
#include "mesh/kernels.hpp"

HWY_BEFORE_NAMESPACE();
// The inner namespace keeps these names apart from the ray caster's.
namespace cairn::HWY_NAMESPACE::inline meshing {

namespace hn = hwy::HWY_NAMESPACE;

/// A vector holds up to one row of a brick's columns.
inline constexpr hn::CappedTag<std::uint32_t, kBrickSize> kWords;
inline constexpr hn::Rebind<std::uint8_t, decltype(kWords)> kBytes;
inline constexpr hn::RebindToSigned<decltype(kWords)> kInts;
inline constexpr int kLanes = static_cast<int>(hn::MaxLanes(kWords));
using Words = hn::Vec<decltype(kWords)>;

HWY_INLINE Words splat(int value) { return hn::Set(kWords, static_cast<std::uint32_t>(value)); }
HWY_INLINE Words load(const Columns& columns, int at) { return hn::LoadU(kWords, columns.data() + at); }
HWY_INLINE void store(Words words, Columns& columns, int at) { hn::Store(words, kWords, columns.data() + at); }
HWY_INLINE Words without(Words words, Words others) { return hn::AndNot(others, words); }
HWY_INLINE bool none(Words words) { return hn::AllTrue(kWords, words == hn::Zero(kWords)); }

/// Loads columns of a brick's mask, widening each byte to a lane.
HWY_INLINE Words widen(const std::uint64_t* mask, int at) {
  return hn::PromoteTo(kWords, hn::LoadU(kBytes, reinterpret_cast<const std::uint8_t*>(mask) + at));
}

/// The `column_number` of column `at` of a brick.
HWY_INLINE int column_of(int brick, int at) { return (brick & 12) * 64 + (brick & 3) * 8 + (at & 56) * 4 + (at & 7); }

/// All ones for each x whose neighbour at x + `step` is in the chunk.
HWY_INLINE Words has_neighbor(int x, int step) {
  const Words beside = hn::Iota(kWords, static_cast<std::uint32_t>(x + step));
  return hn::VecFromMask(kWords, hn::ShiftRight<kChunkShift>(beside) == hn::Zero(kWords));
}

}  // namespace cairn::HWY_NAMESPACE::inline meshing
HWY_AFTER_NAMESPACE();

#endif
