#pragma once

// Brushes. `World::apply` makes one a step of a world's history.

#include <cstdint>
#include <optional>
#include <string>
#include <variant>

#include "cairn/world.hpp"

namespace cairn {

/// The most voxels that a shape or a stamp may span along each axis.
inline constexpr int kMaxBrushSpan = 4096;

// A shape holds the voxels whose integer coordinates lie within it or on its surface. It may reach past the range of
// coordinates, where it holds nothing.

struct Sphere {
  Vec3d center{0, 0, 0};
  double radius = 0;
};

/// With flat ends at `from` and `to`. If those are one point, it is a level disc.
struct Cylinder {
  Vec3d from{0, 0, 0};
  Vec3d to{0, 0, 0};
  double radius = 0;
};

/// All within `radius` of the segment: what a sphere sweeps on its way.
struct Line {
  Vec3d from{0, 0, 0};
  Vec3d to{0, 0, 0};
  double radius = 0;
};

/// The voxels that are like the one at `seed`, and joined to it through faces without leaving `within`. Alike means
/// both air, or of one material, or showing one colour.
struct Flood {
  Vec3i seed{0, 0, 0};
  Box within{};
  bool any_solid = false;  ///< Takes all solid voxels to be alike, so that it finds a whole object.
};

using Shape = std::variant<Sphere, Box, Cylinder, Line, Flood>;

/// What a brush leaves in a voxel. A material joins the world's own if it is new.
using Ink = std::variant<Color, Material>;

/// Fills the whole shape.
struct Add {
  Shape shape{};
  Ink ink{};
};

/// Empties the shape. Uncoloured voxels that this lays bare keep the colour that they had.
struct Remove {
  Shape shape{};
};

/// Recolours what is solid in the shape.
struct Paint {
  Shape shape{};
  Ink ink{};
};

/// Paints the voxels that are of a material, or that show a colour. A block stands for its state in any biome.
struct Replace {
  Ink from{};
  Ink to{};
  std::optional<Shape> within{};  ///< By default the whole world, however large.
};

/// Replaces the Minecraft blocks that fit a pattern, such as "oak_stairs" or "*_stairs[half=top]".
struct ReplaceBlocks {
  std::string from{};
  /// A block's name with any of its properties, or an ink. Each property that is not given here, and that both blocks
  /// have, is kept: stairs keep their facing, half and shape.
  std::variant<std::string, Ink> to{};
  std::optional<Shape> within{};  ///< By default the whole world, however large. Replacing "air" needs one.
};

/// Copies the solid voxels of a model into the world. Minecraft blocks turn with it.
struct Stamp {
  Snapshot model{};
  Vec3i at{0, 0, 0};         ///< Where the lowest corner of its bounds lands, once it is mirrored and turned.
  Vec3i turns{0, 0, 0};      ///< Right-handed quarter turns: about X, then Y, then Z.
  glm::bvec3 mirror{false};  ///< The axes to reverse, before it is turned.
};

/// Any brush. It is a class so that other headers can name it.
struct Edit : std::variant<Add, Remove, Paint, Replace, Stamp, ReplaceBlocks> {
  using variant::variant;
};

/// Fails at once if no world would accept `edit`: it is too large, or one of its numbers has no meaning.
Result<void> validate(const Edit& edit);

/// How many of the stamp's blocks have no turned form, such as a door on its side. They keep their state as far as they
/// must.
Result<std::uint64_t> count_unturned_blocks(const Stamp& stamp);

/// A world of exactly the voxels that `edit` would change in `world`, all in `color`. An `opacity` below 255 makes a
/// ghost, which can be seen through and casts no shadow.
Result<Snapshot> preview(const Snapshot& world, const Edit& edit, Color color = {255, 255, 255},
                         std::uint8_t opacity = 255);

/// Counts of cells.
struct Difference {
  std::uint64_t added = 0;    ///< Air before, and solid after.
  std::uint64_t removed = 0;  ///< Solid before, and air after.
  std::uint64_t changed = 0;  ///< Solid in both, and different.

  friend constexpr bool operator==(const Difference&, const Difference&) = default;
};

/// Compares one tier of any two worlds: by block state where both have one, and else by colour, opacity, emission,
/// roughness and metalness. Between snapshots of one world, the cost follows what was edited.
Result<Difference> diff(const Snapshot& before, const Snapshot& after, int tier = 0);

}  // namespace cairn
