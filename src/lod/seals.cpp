#include "lod/seals.hpp"

#include "base/compiler.hpp"

// A parent may become air if the gaps among its children are one space, and every gap that touches it from outside
// belongs to that space. Any path through such parents can then be followed through the gaps of the tier below.

namespace cairn::lod {
namespace {

/// For a column of parents, a word for each child. Bits 0, 1 and 2 of the index are its x, z and y.
using Octets = std::array<std::uint64_t, 8>;

Octets children_at(const ChildColumns& children, int column) {
  Octets own;
  for (int child = 0; child < 8; ++child) own[child] = children[child & 3][column] >> (child >> 2);
  return own;
}

/// Returns the parents whose gaps are not all joined by faces.
std::uint64_t with_split_gaps(const Octets& own) {
  Octets reached;
  std::uint64_t no_gap_yet = ~std::uint64_t{0};
  for (int child = 0; child < 8; ++child) {
    reached[child] = no_gap_yet & ~own[child];
    no_gap_yet &= own[child];
  }
  // No gap is more than four steps from another.
  for (int step = 0; step < 4; ++step) {
    for (int child = 0; child < 8; ++child)
      reached[child] |= ~own[child] & (reached[child ^ 1] | reached[child ^ 2] | reached[child ^ 4]);
  }
  std::uint64_t split = 0;
  for (int child = 0; child < 8; ++child) split |= ~own[child] & ~reached[child];
  return split;
}

/// Four children on one side of a parent. Those at `i ^ 1` and `i ^ 2` adjoin the one at `i`.
using Square = std::array<std::uint64_t, 4>;

/// Returns the parents whose `inner` children cut off a gap among the `outer` ones that face them, or lie flat against
/// them where the outer parent is `yielding`.
CAIRN_ALWAYS_INLINE std::uint64_t cutting_off(const Square& inner, const Square& outer, std::uint64_t yielding) {
  Square reached;
  for (int i = 0; i < 4; ++i) reached[i] = ~inner[i] & ~outer[i];
  for (int step = 0; step < 2; ++step) {
    for (int i = 0; i < 4; ++i) reached[i] |= ~outer[i] & (reached[i ^ 1] | reached[i ^ 2]);
  }
  std::uint64_t cut = 0;
  for (int i = 0; i < 4; ++i) {
    cut |= ~outer[i] & ~reached[i];
    yielding &= inner[i] & outer[i];
  }
  return cut | yielding;
}

std::uint64_t cutting_off_any_side(const ChildColumns& children, const Octets& own, const Columns& yielding,
                                   int column) {
  const Octets west = children_at(children, column - 1);
  const Octets east = children_at(children, column + 1);
  const Octets north = children_at(children, column - kRow);
  const Octets south = children_at(children, column + kRow);
  return cutting_off({own[0], own[2], own[4], own[6]}, {west[1], west[3], west[5], west[7]}, yielding[column - 1]) |
         cutting_off({own[1], own[3], own[5], own[7]}, {east[0], east[2], east[4], east[6]}, yielding[column + 1]) |
         cutting_off({own[0], own[1], own[4], own[5]}, {north[2], north[3], north[6], north[7]},
                     yielding[column - kRow]) |
         cutting_off({own[2], own[3], own[6], own[7]}, {south[0], south[1], south[4], south[5]},
                     yielding[column + kRow]) |
         cutting_off({own[0], own[1], own[2], own[3]}, {own[4] << 2, own[5] << 2, own[6] << 2, own[7] << 2},
                     yielding[column] << 2) |
         cutting_off({own[4], own[5], own[6], own[7]}, {own[0] >> 2, own[1] >> 2, own[2] >> 2, own[3] >> 2},
                     yielding[column] >> 2);
}

/// Returns the parents in which an upper child, with another on top of it, walls in the gap over a lowered child beside
/// the parent.
std::uint64_t walling_in(const ChildColumns& children, const ChildColumns& lowered, int column) {
  std::uint64_t walls = 0;
  for (int corner = 0; corner < 4; ++corner) {
    const std::uint64_t gaps = lowered[corner ^ 1][column + ((corner & 1) != 0 ? 1 : -1)] |
                               lowered[corner ^ 2][column + ((corner & 2) != 0 ? kRow : -kRow)];
    walls |= children[corner][column] & children[corner][column] >> 1 & gaps;
  }
  return walls >> 1;
}

}  // namespace

Columns seals_of(const ChildColumns& children, const ChildColumns& lowered, const Columns& sure,
                 const Columns& yielding) {
  const Columns occupied = parents_with(children);
  Columns seals{};
  Columns split{};
  for (int i = kRow + 1; i < kTileColumns - kRow - 1; ++i) {
    const std::uint64_t doubtful = occupied[i] & ~sure[i];
    if (doubtful == 0) continue;
    const Octets own = children_at(children, i);
    seals[i] = doubtful & (cutting_off_any_side(children, own, yielding, i) | walling_in(children, lowered, i));
    split[i] = doubtful & with_split_gaps(own) & ~seals[i];
  }
  if (!any_within(split, 1)) return seals;
  // The gaps of a speck are joined around it.
  const Columns linked = touching<Contact::face_edge_or_corner>(children, children);
  for (int i = 0; i < kTileColumns; ++i) seals[i] |= split[i] & linked[i];
  return seals;
}

}  // namespace cairn::lod
