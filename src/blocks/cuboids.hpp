#pragma once

// The boxes that the game builds its entities from, each with its six faces unfolded in one texture.

#include <glm/mat4x4.hpp>
#include <limits>

#include "blocks/model.hpp"

namespace cairn {

/// Lengths are in texels of the game's own textures. From `uv`, the net has a row with the faces -Y and +Y, and below
/// that a row with -X, -Z, +X and +Z, in which v grows with Y.
struct Cuboid {
  glm::vec2 uv{};
  glm::vec3 from{};
  glm::vec3 size{};
  float grow = 0;  ///< Moves each face outward, and stretches its texture with it.
  /// The box is cut off at these planes, and left open there.
  glm::vec3 keep_from{-std::numeric_limits<float>::infinity()};
  glm::vec3 keep_to{std::numeric_limits<float>::infinity()};
};

/// A rigid motion or a scaling. As with matrices, the last one in a chain applies first.
class Pose {
 public:
  Pose moved(glm::vec3 offset) const;
  /// Turns anticlockwise, as seen from the axis's positive end.
  Pose turned(int axis, float degrees) const;
  Pose scaled(float factor) const;
  /// Most of the game's models are built with Y down and their fronts toward -Z.
  Pose flipped() const { return turned(0, 180); }

  glm::vec3 operator()(glm::vec3 point) const { return matrix_ * glm::vec4(point, 1); }

 private:
  glm::mat4 matrix_{1};
};

/// A texture that is `width` texels wide in the game. A pack's may be finer.
struct EntityTexture {
  const Texture* image = nullptr;
  float width = 64;
  Color tint{255, 255, 255};
};

/// Appends the faces of a cuboid, which `pose` takes to sixteenths of a cell. It adds none if there is no image. A
/// cuboid with no depth shows its -Z face on both sides.
void add_cuboid(const Cuboid& cuboid, const Pose& pose, const EntityTexture& texture, std::vector<ModelQuad>& quads);

/// Shrinks and moves quads that reach outside their cell into it. Returns nothing if they fit as they are.
std::optional<BlockModel> fitted_to_cell(std::vector<ModelQuad> quads);

}  // namespace cairn
