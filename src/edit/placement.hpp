#pragma once

#include <glm/common.hpp>

#include "blocks/block_turning.hpp"
#include "cairn/edit.hpp"
#include "world/cells.hpp"

namespace cairn {

/// Maps cells between a model and the world.
class StampPlacement {
 public:
  StampPlacement(const Stamp& stamp, const Box& model)
      : model_(model), at_(stamp.at), symmetry_(CubeSymmetry::of(stamp.mirror, stamp.turns)), is_move_(stamp.is_move) {}

  /// Returns the model's bounds in the world, clamped to the range of coordinates.
  Box bounds() const {
    Vec3l last = at_;
    for (int axis = 0; axis < 3; ++axis)
      last[axis] += model_.max[symmetry_.source_axis[axis]] - model_.min[symmetry_.source_axis[axis]];
    return {at_, glm::min(last, Vec3l(Box::everywhere().max))};
  }

  /// The cell must land within `bounds`.
  Vec3i to_world(Vec3i cell) const {
    Vec3i placed = at_;
    for (int axis = 0; axis < 3; ++axis) {
      const int from = symmetry_.source_axis[axis];
      placed[axis] += symmetry_.reversed[axis] ? model_.max[from] - cell[from] : cell[from] - model_.min[from];
    }
    return placed;
  }

  Box to_world(const Box& cells) const { return Box::between(to_world(cells.min), to_world(cells.max)); }

  /// The cells must be within `bounds`.
  Box to_model(const Box& cells) const { return Box::between(to_model(cells.min), to_model(cells.max)); }

  Vec3i to_model(Vec3i placed) const {
    Vec3i cell{};
    for (int axis = 0; axis < 3; ++axis) {
      const int from = symmetry_.source_axis[axis];
      const int along = placed[axis] - at_[axis];
      cell[from] = symmetry_.reversed[axis] ? model_.max[from] - along : model_.min[from] + along;
    }
    return cell;
  }

  /// Maps a point, which may lie outside the model's bounds.
  Vec3d point_to_world(Vec3d point) const {
    Vec3d placed = at_;
    for (int axis = 0; axis < 3; ++axis) {
      const int from = symmetry_.source_axis[axis];
      placed[axis] += symmetry_.reversed[axis] ? model_.max[from] + 1.0 - point[from] : point[from] - model_.min[from];
    }
    return placed;
  }

  const CubeSymmetry& symmetry() const { return symmetry_; }
  bool is_move() const { return is_move_; }

 private:
  Box model_;
  Vec3i at_;
  CubeSymmetry symmetry_;
  bool is_move_;
};

}  // namespace cairn
