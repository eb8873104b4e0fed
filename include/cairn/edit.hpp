#pragma once

// Brushes, which edit a world. `World::apply` applies one as an undoable step.

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "cairn/world.hpp"

namespace cairn {

/// The most voxels that a shape or a stamp may span along each axis.
inline constexpr int kMaxBrushSpan = 4096;

// A brush's shape covers the voxels whose integer coordinates lie within it or on its surface. Any part that reaches
// past the range of coordinates is ignored.

struct Sphere {
  Vec3d center{0, 0, 0};
  double radius = 0;
};

/// A cylinder with flat ends at `from` and `to`. If they are the same point, it is a horizontal disc.
struct Cylinder {
  Vec3d from{0, 0, 0};
  Vec3d to{0, 0, 0};
  double radius = 0;
};

/// A capsule: all points within `radius` of the segment.
struct Line {
  Vec3d from{0, 0, 0};
  Vec3d to{0, 0, 0};
  double radius = 0;
};

/// A flood fill. It covers the voxels that match the one at `seed`, and are connected to it through faces without
/// leaving `within`. Two voxels match if both are air, have the same material, or show the same colour.
struct Flood {
  Vec3i seed{0, 0, 0};
  Box within{};
  bool any_solid = false;  ///< Makes all solid voxels match, so that the fill finds a whole object.
};

/// A flat part of a surface. It covers the voxels in the plane of `seed` that show their `face`, match the seed as in a
/// `Flood`, and are connected to it within that plane. A plant or a torch does not hide a face.
struct FacePatch {
  Vec3i seed{0, 0, 0};
  Face face = Face::positive_y;
  Box within{};
  bool any_solid = false;
};

/// Any set of cells: those that are solid in `model`. `preview` and `stencil_of` make such models.
struct Stencil {
  Snapshot model{};
};

using Shape = std::variant<Sphere, Box, Cylinder, Line, Flood, FacePatch, Stencil>;

Result<Stencil> stencil_of(std::span<const Vec3i> cells);

/// Returns the cells of a line that is one voxel thick, in order and with both ends. Neighbours share at least a
/// corner, or with `through_faces` a face, as a fence needs. It fails if the line spans more than `kMaxBrushSpan`.
Result<std::vector<Vec3i>> thin_line(Vec3i from, Vec3i to, bool through_faces = false);

/// An *ink* is the colour or material that a brush writes. A new material is added to the world's list.
using Ink = std::variant<Color, Material>;

/// Fills the whole shape.
struct Add {
  Shape shape{};
  Ink ink{};
};

/// Empties the shape. Uncoloured voxels that this exposes keep their surface colour.
struct Remove {
  Shape shape{};
  bool with_entities = false;  ///< Also removes the Minecraft entities in the shape, such as item frames.
};

/// Recolours the solid voxels in the shape.
struct Paint {
  Shape shape{};
  Ink ink{};
};

/// Paints the voxels that have a given material or show a given colour. A block matches its state in any biome.
struct Replace {
  Ink from{};
  Ink to{};
  std::optional<Shape> within{};  ///< By default the whole world, however large.
};

/// Replaces the Minecraft blocks that fit a pattern, such as "oak_stairs" or "*_stairs[half=top]".
struct ReplaceBlocks {
  std::string from{};
  /// A block's name with any of its properties, or an ink. A property that both blocks have keeps its value unless it
  /// is given here, so stairs keep their facing, half and shape. Each * in the name stands for what it matched in
  /// `from`, so "oak_*" and "spruce_*" change a wood. A block that has no such counterpart stays.
  std::variant<std::string, Ink> to{};
  std::optional<Shape> within{};  ///< By default the whole world, however large. Replacing "air" needs one.
};

/// Copies the solid voxels of a model into the world. Minecraft blocks turn with it.
struct Stamp {
  Snapshot model{};
  Vec3i at{0, 0, 0};         ///< Where the lowest corner of the model's bounds lands, after mirroring and turning.
  Vec3i turns{0, 0, 0};      ///< Right-handed quarter turns: about X, then Y, then Z.
  glm::bvec3 mirror{false};  ///< The axes along which the model is mirrored, before it is turned.
  /// Whether the model's entities were removed from this world. If so they keep their UUIDs, which copies must not.
  bool is_move = false;
};

/// Pulls a flat part of a surface out along its normal, or with a negative `distance` pushes it in by removing that
/// many layers. Pulling out fills only cells that would not hide a face.
struct Extrude {
  FacePatch patch{};
  int distance = 1;
  std::optional<Ink> ink{};  ///< By default each voxel of the patch is repeated.
};

inline constexpr int kMaxSmoothRadius = 8;

/// Moves the surface of the opaque voxels in the shape one voxel toward a smoother one. A cell on either side of the
/// surface joins the majority of the cube around it, and takes the value of a neighbour. Flat ground stays as it is.
struct Smooth {
  Shape shape{};
  int radius = 1;  ///< How far that cube reaches from the cell, from 1 to `kMaxSmoothRadius`.
};

/// Any brush. It is a struct and not an alias, so that other headers can forward-declare it.
struct Edit : std::variant<Add, Remove, Paint, Replace, Stamp, ReplaceBlocks, Extrude, Smooth> {
  using variant::variant;
};

/// Fails if no world would accept `edit`, because it is too large or one of its numbers is invalid.
Result<void> validate(const Edit& edit);

/// A plane across one axis. It runs between two layers of voxels, or through the middle of one.
struct MirrorPlane {
  int axis = 0;           ///< 0, 1 or 2 for X, Y or Z.
  std::int64_t sum = -1;  ///< A cell's coordinate plus its image's. With -1, the plane passes through the origin.
};

/// Returns the mirror image of an edit. The blocks that it writes are mirrored too.
Result<Edit> mirrored(const Edit& edit, MirrorPlane plane);

/// Counts the stamp's blocks that have no state for the new orientation, such as a door on its side. Such a block keeps
/// the properties that cannot turn.
Result<std::uint64_t> count_unturned_blocks(const Stamp& stamp);

/// Returns a world of exactly the voxels that `edit` would change in `world`, all in `color`. With an `opacity` below
/// 255 the preview is translucent and casts no shadow.
Result<Snapshot> preview(const Snapshot& world, const Edit& edit, Color color = {255, 255, 255},
                         std::uint8_t opacity = 255);

/// This overload applies several edits in turn.
Result<Snapshot> preview(const Snapshot& world, std::span<const Edit> edits, Color color = {255, 255, 255},
                         std::uint8_t opacity = 255);

/// How many cells differ between two worlds.
struct Difference {
  std::uint64_t added = 0;    ///< Air before, and solid after.
  std::uint64_t removed = 0;  ///< Solid before, and air after.
  std::uint64_t changed = 0;  ///< Solid in both, and different.

  friend constexpr bool operator==(const Difference&, const Difference&) = default;
};

/// Compares one tier of any two worlds: by block state where both have one, and otherwise by colour, opacity, emission,
/// roughness and metalness. Between snapshots of one world, the cost is proportional to what was edited.
Result<Difference> diff(const Snapshot& before, const Snapshot& after, int tier = 0);

}  // namespace cairn
