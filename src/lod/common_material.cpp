#include "lod/common_material.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lod/common_material.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cairn::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// A vector has a byte for each of the 16 parents that share a z. On the scalar target it has one parent.
constexpr hn::CappedTag<std::int8_t, 16> kParents;
using Parents = hn::Vec<decltype(kParents)>;
using Octants = std::array<Parents, 8>;

/// The children of the parents from `first` on, in the order of `octant_position`.
HWY_INLINE Octants by_octant(const CellBytes& cells, std::size_t first) {
  const auto* layers = reinterpret_cast<const std::int8_t*>(&cells[first / 16 * 128]);
  Octants octants;
#if HWY_TARGET == HWY_SCALAR
  const std::int8_t* corner = layers + first / 4 % 4 * 16 + first % 4 * 2;
  for (std::size_t i = 0; i < 8; ++i) octants[i] = hn::Set(kParents, corner[(i & 2) * 32 + (i & 1) * 8 + 1 - i / 4]);
#else
  const hn::Repartition<std::int32_t, decltype(kParents)> columns;
  const auto split_by_x = [&](std::size_t octant, Parents low, Parents high) HWY_ATTR {
    const auto a = hn::BitCast(columns, low);
    const auto b = hn::BitCast(columns, high);
    octants[octant] = hn::BitCast(kParents, hn::ConcatEven(columns, b, a));
    octants[octant + 1] = hn::BitCast(kParents, hn::ConcatOdd(columns, b, a));
  };
  for (std::size_t z = 0; z < 2; ++z) {
    std::array<Parents, 4> pairs;  // Each is a pair of columns. Together they make a layer of cells.
    for (std::size_t i = 0; i < pairs.size(); ++i) pairs[i] = hn::LoadU(kParents, layers + 64 * z + 16 * i);
    split_by_x(2 * z, hn::ConcatOdd(kParents, pairs[1], pairs[0]), hn::ConcatOdd(kParents, pairs[3], pairs[2]));
    split_by_x(2 * z + 4, hn::ConcatEven(kParents, pairs[1], pairs[0]), hn::ConcatEven(kParents, pairs[3], pairs[2]));
  }
#endif
  return octants;
}

/// Returns each child's voting weight, which is 0 unless it is of the kind, opaque or translucent, that decides its
/// parent.
HWY_INLINE Octants vote_weights(const Octants& weights) {
  const Parents zero = hn::Zero(kParents);
  const Parents faces = hn::Set(kParents, ChildMaterials::kOpaque - 1);
  const Parents clear_kind = hn::Set(kParents, ChildMaterials::kVisible);
  const Parents opaque_kind = hn::Set(kParents, ChildMaterials::kOpaque | ChildMaterials::kVisible);
  Parents more_clear = zero;
  Parents opaque_faces = zero;
  Parents clear_faces = zero;
  for (const Parents& weight : weights) {
    // These are -1 for true.
    const Parents opaque = hn::VecFromMask(kParents, (weight & opaque_kind) == opaque_kind);
    const Parents clear = hn::VecFromMask(kParents, (weight & opaque_kind) == clear_kind);
    more_clear += opaque - clear;
    opaque_faces += weight & faces & opaque;
    clear_faces += weight & faces & clear;
  }
  const auto is_clear = hn::Or(hn::AndNot(opaque_faces > clear_faces, clear_faces > zero), more_clear > zero);
  const Parents kind = hn::IfThenElse(is_clear, clear_kind, opaque_kind);
  const Parents unseen =
      hn::IfThenElseZero(hn::IfThenElse(is_clear, clear_faces, opaque_faces) == zero, hn::Set(kParents, 1));
  Octants voting_weights;
  for (std::size_t i = 0; i < voting_weights.size(); ++i)
    voting_weights[i] = hn::IfThenElseZero((weights[i] & opaque_kind) == kind, (weights[i] & faces) | unseen);
  return voting_weights;
}

HWY_INLINE Parents winners_of(const Octants& choices, const Octants& voting_weights) {
  const Parents zero = hn::Zero(kParents);
  Parents winner = zero;
  Parents most = zero;
  HWY_UNROLL(8)
  for (std::size_t candidate = 0; candidate < 8; ++candidate) {
    // The first weighted child of each material sums the whole weight of that material, so each looks only forward.
    Parents votes = voting_weights[candidate];
    for (std::size_t voter = candidate + 1; voter < 8; ++voter)
      votes += hn::IfThenElseZero(choices[voter] == choices[candidate], voting_weights[voter]);
    votes = hn::IfThenZeroElse(voting_weights[candidate] == zero, votes);
    winner = hn::IfThenElse(votes > most, choices[candidate], winner);
    most = hn::Max(votes, most);
  }
  return winner;
}

std::array<std::uint8_t, 64> most_common_material_kernel(const ChildMaterials& children) {
  std::array<std::uint8_t, 64> winners;
  for (std::size_t first = 0; first < winners.size(); first += hn::Lanes(kParents)) {
    const Octants voting_weights = vote_weights(by_octant(children.weights, first));
    hn::StoreU(winners_of(by_octant(children.choices, first), voting_weights), kParents,
               reinterpret_cast<std::int8_t*>(&winners[first]));
  }
  return winners;
}

}  // namespace
}  // namespace cairn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cairn {
namespace {

HWY_EXPORT(most_common_material_kernel);

}  // namespace

std::array<std::uint8_t, 64> most_common_material(const ChildMaterials& children) {
  return HWY_DYNAMIC_DISPATCH(most_common_material_kernel)(children);
}

}  // namespace cairn
#endif
