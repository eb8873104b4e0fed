#pragma once

// The choices of tool, and all that a tool needs to know of the window.

#include <optional>

#include "cairn/edit.hpp"
#include "cairn/pick.hpp"

namespace cairn::editor {

enum class Tool : std::uint8_t { add, remove, paint, smooth, select, objects };
enum class BrushShape : std::uint8_t { sphere, box, cylinder, line, flood, corners, face };

/// What a click of the select tool takes: a dragged box, all that is connected, all of one colour, or all that is both.
enum class SelectMode : std::uint8_t { box, connected, color, patch };

inline constexpr int kLargestBrush = 256;

struct Brush {
  Tool tool = Tool::remove;
  BrushShape shape = BrushShape::sphere;
  int size = 13;  ///< The diameter in voxels.
  SelectMode selects = SelectMode::box;
  bool follows_game = true;     ///< Whether Minecraft blocks are turned, joined and kept whole as in the game.
  bool crosses_colors = false;  ///< Whether a face goes on past a change of colour.
  bool repeats_colors = true;   ///< Whether a face that is pulled out keeps its colours, rather than take the ink.

  bool sculpts() const { return tool <= Tool::smooth; }

  /// Whether a drag repeats the shape along the pointer's path.
  bool sweeps() const { return shape <= BrushShape::cylinder; }

  friend bool operator==(const Brush&, const Brush&) = default;
};

/// The planes in which each use of a brush is mirrored.
struct Symmetry {
  glm::bvec3 axes{false};
  Vec3d centre{0, 0, 0};  ///< Where the planes meet, in halves of a voxel.

  friend bool operator==(const Symmetry&, const Symmetry&) = default;
};

/// The pointer at one moment.
struct Pointer {
  Ray ray;                ///< Its direction is a unit vector.
  Vec3d ahead{0, 0, -1};  ///< The camera's own direction, and its up.
  Vec3d up{0, 1, 0};
  bool is_parallel = false;  ///< Whether the view is orthographic.
  double pixel = 0;          ///< The angle that one pixel spans, or in an orthographic view its width.
  std::optional<int> slice;
  int floor = 0;  ///< The height of the plane that can be built on where there are no voxels.
  Symmetry symmetry;
  Brush brush;
  Ink ink;
  bool shift = false;

  /// Returns how many voxels one pixel spans at that distance.
  double pixel_at(double distance) const { return is_parallel ? pixel : pixel * distance; }

  /// Returns the ink if it is a block that the brush adds as the game would, and otherwise null.
  const Material* block() const {
    const Material* material = std::get_if<Material>(&ink);
    const bool is_block = material != nullptr && !material->block.empty();
    return is_block && brush.tool == Tool::add && brush.follows_game ? material : nullptr;
  }

  /// Whether a click places one such block, rather than a shape of them.
  bool places_one_block() const;
};

}  // namespace cairn::editor
