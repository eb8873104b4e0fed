#pragma once

// What becomes of a block's state when the build that it is part of is turned or mirrored.

#include "blocks/block_state.hpp"
#include "cairn/geometry.hpp"

namespace cairn {

/// One of the 48 symmetries of a cube: a signed permutation of the axes.
struct CubeSymmetry {
  Vec3i source_axis{0, 1, 2};  ///< For each axis of the result, the axis that comes to lie along it.
  glm::bvec3 reversed{false};  ///< For each axis of the result.

  /// Reverses the axes of `mirror`, and then makes right-handed quarter turns about X, Y and Z, in that order.
  static CubeSymmetry of(glm::bvec3 mirror, Vec3i turns);

  Vec3i operator()(Vec3i direction) const;

  friend bool operator==(const CubeSymmetry&, const CubeSymmetry&) = default;
};

struct TurnedBlock {
  BlockState state;
  bool exact = true;  ///< False if the game has no turned form of the block, as for a door on its side.
};

/// Carries each property that holds a direction through `symmetry`. The rules go by the words in keys and values, so
/// they serve modded blocks too.
///
/// A block with no form on its side keeps its state. One with no form upside down still follows the rest of the
/// symmetry, so that a fence stays joined to its neighbours.
TurnedBlock turn_block(const BlockState& state, const CubeSymmetry& symmetry);

}  // namespace cairn
