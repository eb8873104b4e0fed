#pragma once

// Updates a block's state when the build that it is part of is rotated or mirrored.

#include "blocks/block_state.hpp"
#include "cairn/geometry.hpp"

namespace cairn {

/// One of the 48 symmetries of a cube: a signed permutation of the axes.
struct CubeSymmetry {
  Vec3i source_axis{0, 1, 2};  ///< For each axis of the result, the source axis that maps to it.
  glm::bvec3 reversed{false};  ///< Whether each axis of the result is negated.

  /// Reverses the axes of `mirror`, and then makes right-handed quarter turns about X, Y and Z, in that order.
  static CubeSymmetry of(glm::bvec3 mirror, Vec3i turns);

  Vec3i operator()(Vec3i direction) const;

  friend bool operator==(const CubeSymmetry&, const CubeSymmetry&) = default;
};

struct TurnedBlock {
  BlockState state;
  bool exact = true;  ///< False if the game has no state for the new orientation, as for a door on its side.
};

/// Applies `symmetry` to each property that holds a direction. The rules match words in keys and values, so they also
/// work for modded blocks.
///
/// A block that cannot lie on its side keeps its state. One that cannot be upside down still follows the rest of the
/// symmetry, so that a fence stays joined to its neighbours.
TurnedBlock turn_block(const BlockState& state, const CubeSymmetry& symmetry);

}  // namespace cairn
