#pragma once

// Collision queries for axis-aligned boxes, and a character controller. Lengths are in the world's full-detail voxels.

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "cairn/scene.hpp"

namespace cairn {

/// An axis-aligned bounding box. It must lie within 2^32 of the origin, and may be as small as a point.
struct Aabb {
  Vec3d low{0, 0, 0};
  Vec3d high{0, 0, 0};

  Aabb moved(Vec3d offset) const { return {low + offset, high + offset}; }

  friend bool operator==(const Aabb&, const Aabb&) = default;
};

/// A box that is no deeper than this in a shape only touches it. A box counts as at least four times this wide.
inline constexpr double kContactTolerance = 0x1p-16;

enum class Solidity : std::uint8_t {
  passable,  ///< Queries ignore it.
  solid,     ///< It blocks. A Minecraft block keeps its collision shape if it has one, and all else fills its cell.
  fluid,     ///< It does not block, and characters swim in it.
};

/// By default a Minecraft block has the game's collision shape, water and lava are fluids, a material whose form is
/// `slight` is passable, and any other voxel is a solid cube. That includes translucent and invisible voxels, except
/// for the water of `Terrain`.
struct CollisionRules {
  /// Decides for a material, by its `user_data` for instance, or returns nothing for the default. Answers are cached.
  std::function<std::optional<Solidity>(const Material&)> of_material{};
  /// If set, it is the default for translucent colours, and for translucent materials that are not Minecraft blocks.
  std::optional<Solidity> translucent{};
};

/// A voxel that a box has met.
struct Contact {
  Vec3i cell{0, 0, 0};                 ///< In the world, or in the object's model.
  std::optional<ObjectId> object{};    ///< The object or LOD group. None for the world.
  const Material* material = nullptr;  ///< Null for a plain colour. It is valid until the collider is updated.
  Vec3d normal{0, 0, 0};               ///< A unit vector in world space, from the voxel towards the box.
  double depth = 0;                    ///< How far the box must move along `normal` to only touch the voxel.
};

struct SweepHit {
  double fraction = 0;  ///< The part of the motion that is free, from 0 to below 1.
  Contact contact{};    ///< Its depth exceeds the tolerance only if the box started inside the voxel.
};

/// How deep a box is in fluid.
struct Immersion {
  double fraction = 0;                 ///< The part of the box's height that is in fluid, from 0 to 1.
  const Material* material = nullptr;  ///< That of the highest fluid voxel, as in `Contact`.
};

/// An upright box that walks. The defaults suit a person, in voxels of one metre.
struct Character {
  Vec3d position{0, 0, 0};  ///< The centre of the box's bottom.
  Vec3d velocity{0, 0, 0};  ///< In voxels a second. A move removes the part that runs into an obstacle.

  double width = 0.6;
  double height = 1.8;
  double step_height = 1;          ///< The highest ledge that it walks onto. Minecraft's player has 0.6.
  double snap_distance = 0.25;     ///< It follows ground that drops by up to this in one move.
  double max_slope = 50;           ///< In degrees, below 90. It slides down a turned object's steeper faces.
  std::optional<ObjectId> self{};  ///< An object that it ignores, such as the one that draws it.

  // Each move sets these.
  std::optional<Contact> ground{};  ///< What it stands on.
  bool hit_wall = false;
  bool hit_ceiling = false;
  bool is_stuck = false;  ///< It is inside something solid with no short way out, and so did not move.
  Immersion fluid{};

  Aabb box() const {
    return {position - Vec3d(width / 2, 0, width / 2), position + Vec3d(width / 2, height, width / 2)};
  }
};

/// What a character tries to do, and the forces on it. Times are in seconds.
struct Steering {
  Vec3d velocity{0, 0, 0};  ///< The velocity that it wants. Y counts only in fluid.
  bool jump = false;        ///< Jumps from the ground, or swims up.

  double gravity = 32;
  double jump_speed = 9;     ///< With the default gravity, a jump clears one block and not a fence.
  double swim_speed = 4;     ///< How fast `jump` swims up.
  double fluid_speed = 0.5;  ///< Multiplies the horizontal velocity when it is wholly in fluid.
  double buoyancy = 1.2;     ///< The fluid's lift on the whole box, as a multiple of gravity. Above 1 it floats.
  double fluid_drag = 8;     ///< The rate at which fluid brings the vertical velocity to the wanted one.
};

/// Answers collision queries about a world and its objects, at full detail. A LOD group collides by its finest level.
///
/// A collider caches chunks, so it is for one thread at a time: give each thread its own. It waits for data that is
/// not in memory, and a query fails if that cannot be loaded. `ignored` names an object or a group to leave out.
class Collider {
 public:
  /// These share the voxels, and do not see later changes until `update`.
  explicit Collider(const Snapshot& world = {}, CollisionRules rules = {});
  explicit Collider(const Scene& scene, CollisionRules rules = {});
  Collider(Collider&& other) noexcept;
  Collider& operator=(Collider&& other) noexcept;
  ~Collider();

  /// Takes a new world, and keeps the objects. The cost does not depend on the world's size.
  void update(const Snapshot& world);

  /// Takes a changed scene, or another one. If any object has changed, the cost grows with the number of objects.
  void update(const Scene& scene);

  /// Returns one of the solid voxels that `box` overlaps. Touching is not overlapping.
  Result<std::optional<Contact>> overlap(const Aabb& box, std::optional<ObjectId> ignored = {});

  /// Returns all of them, each once, in no set order.
  Result<std::vector<Contact>> contacts(const Aabb& box, std::optional<ObjectId> ignored = {});

  /// Returns the first solid voxel that `box` meets as it moves by `motion`, however long that is. A voxel that the box
  /// starts inside stops it only from going deeper.
  Result<std::optional<SweepHit>> sweep(const Aabb& box, Vec3d motion, std::optional<ObjectId> ignored = {});

  Result<Immersion> immersion(const Aabb& box, std::optional<ObjectId> ignored = {});

  /// Moves a character by up to `motion`. It first leaves anything that it is inside, and then slides along obstacles
  /// and steps onto ledges. A call that fails leaves the character as it was.
  Result<void> move(Character& character, Vec3d motion);

  /// Applies `steering`, gravity and buoyancy to the character's velocity, and moves it for `seconds`.
  Result<void> advance(Character& character, const Steering& steering, double seconds);

  /// Returns boxes that together fill exactly the solid shapes of the world's cells in `region`, for a physics engine.
  /// Neighbouring boxes are merged. Objects are left out: ask a collider of the model, and place those boxes.
  Result<std::vector<Aabb>> merged_boxes(const Box& region);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace cairn
