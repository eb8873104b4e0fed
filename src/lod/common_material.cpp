#include "lod/common_material.hpp"

#include <cstring>

namespace cairn {
namespace {

/// A byte for each of the 16 parents that share a z. Every processor has vectors this wide, so nothing is dispatched.
using Plane = std::int8_t __attribute__((vector_size(16)));
using PlaneColumns = std::int32_t __attribute__((vector_size(16)));
using Octants = std::array<Plane, 8>;

/// The children of the parents at `z`, in the order of `octant_position`.
Octants by_octant(const CellBytes& cells, std::size_t z) {
  std::array<Plane, 8> pairs;  // Each is a pair of columns. Together they make two layers of cells.
  std::memcpy(pairs.data(), &cells[128 * z], sizeof pairs);
  const auto lower = [&](std::size_t i) {
    return std::bit_cast<PlaneColumns>(
        __builtin_shufflevector(pairs[i], pairs[i + 1], 0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30));
  };
  const auto upper = [&](std::size_t i) {
    return std::bit_cast<PlaneColumns>(
        __builtin_shufflevector(pairs[i], pairs[i + 1], 1, 3, 5, 7, 9, 11, 13, 15, 17, 19, 21, 23, 25, 27, 29, 31));
  };
  Octants octants;
  const auto part_by_x = [&](std::size_t first, PlaneColumns a, PlaneColumns b) {
    octants[first] = std::bit_cast<Plane>(__builtin_shufflevector(a, b, 0, 2, 4, 6));
    octants[first + 1] = std::bit_cast<Plane>(__builtin_shufflevector(a, b, 1, 3, 5, 7));
  };
  part_by_x(0, upper(0), upper(2));
  part_by_x(2, upper(4), upper(6));
  part_by_x(4, lower(0), lower(2));
  part_by_x(6, lower(4), lower(6));
  return octants;
}

/// Returns each child's voting weight, which is 0 unless it is of the kind, opaque or translucent, that decides its
/// parent. A vector comparison gives -1 for true.
Octants vote_weights(const Octants& weights) {
  constexpr std::int8_t kFaces = ChildMaterials::kOpaque - 1;
  constexpr std::int8_t kClearKind = ChildMaterials::kVisible;
  constexpr std::int8_t kOpaqueKind = ChildMaterials::kOpaque | ChildMaterials::kVisible;
  Plane more_clear{};
  Plane opaque_faces{};
  Plane clear_faces{};
  for (const Plane weight : weights) {
    const Plane opaque = (weight & kOpaqueKind) == kOpaqueKind;
    const Plane clear = (weight & kOpaqueKind) == kClearKind;
    more_clear += opaque - clear;
    opaque_faces += weight & kFaces & opaque;
    clear_faces += weight & kFaces & clear;
  }
  const Plane clear = ((clear_faces > 0) & (clear_faces >= opaque_faces)) | (more_clear > 0);
  const Plane kind = (clear & kClearKind) | (~clear & kOpaqueKind);
  const Plane unseen = (((clear & clear_faces) | (~clear & opaque_faces)) == 0) & 1;
  Octants voting_weights;
  for (std::size_t i = 0; i < voting_weights.size(); ++i)
    voting_weights[i] = ((weights[i] & kFaces) | unseen) & ((weights[i] & kOpaqueKind) == kind);
  return voting_weights;
}

Plane winners_of(const Octants& choices, const Octants& voting_weights) {
  Plane winner{};
  Plane most{};
  for (std::size_t candidate = 0; candidate < 8; ++candidate) {
    // The first weighted child of each material sums the whole weight of that material, so each looks only forward.
    Plane votes = voting_weights[candidate];
    for (std::size_t voter = candidate + 1; voter < 8; ++voter)
      votes += voting_weights[voter] & (choices[voter] == choices[candidate]);
    const Plane leads = (votes > most) & (voting_weights[candidate] > 0);
    winner = (leads & choices[candidate]) | (~leads & winner);
    most = (leads & votes) | (~leads & most);
  }
  return winner;
}

}  // namespace

std::array<std::uint8_t, 64> most_common_material(const ChildMaterials& children) {
  std::array<Plane, 4> winners;
  for (std::size_t z = 0; z < winners.size(); ++z) {
    winners[z] = winners_of(by_octant(children.choices, z), vote_weights(by_octant(children.weights, z)));
  }
  return std::bit_cast<std::array<std::uint8_t, 64>>(winners);
}

}  // namespace cairn
