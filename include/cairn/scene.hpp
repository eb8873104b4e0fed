#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "cairn/animation.hpp"
#include "cairn/world.hpp"

namespace cairn {

struct KeptFile;
struct SceneData;

/// Places an object. Its model is scaled and then rotated about its own origin, and then translated to `position`.
struct Transform {
  Vec3d position{0, 0, 0};
  Vec3d rotation{0, 0, 0};  ///< Degrees about X, then Y, then Z.
  double scale = 1;         ///< From 2^-20 to 2^20.
};

/// Identifies an object within its scene. An id is never reused after its object is removed.
enum class ObjectId : std::uint64_t {};

/// The current state of an object or a LOD group.
struct ObjectInfo {
  ObjectId id{};
  std::string name{};
  Transform transform{};
  Vec3d low{0, 0, 0};  ///< The corners of its world-space bounding box, over all its levels.
  Vec3d high{0, 0, 0};
};

/// A world, and voxel models placed in it. Objects that are given one snapshot share its data.
///
/// A *LOD group* is an object whose children are levels of detail, of which each view shows one. Its *size* in a view
/// is the diameter of its bounding sphere as a fraction of the image's height. N levels need N - 1 strictly descending
/// thresholds: the first level whose threshold the size reaches is shown, or else the last. A group with other
/// thresholds is refused when it is drawn, with a warning, and shows its finest level.
///
/// A scene must not change while it is being drawn.
class Scene {
 public:
  explicit Scene(Snapshot world = {});
  Scene(Scene&& other) noexcept;
  Scene& operator=(Scene&& other) noexcept;
  ~Scene();

  /// Returns an independent copy, which may be changed or drawn on another thread. It shares the voxels and the ids.
  Scene copy() const;

  const Snapshot& world() const;

  /// This ends the world's animation, if it has one.
  void set_world(Snapshot world);

  /// Names are for messages and reports.
  Result<ObjectId> add_object(Snapshot model, const Transform& transform = {}, std::string name = {});
  Result<ObjectId> add_group(std::vector<double> thresholds, const Transform& transform = {}, std::string name = {});

  /// Adds a level that is coarser than those the group has. `transform` places it within the group.
  Result<ObjectId> add_level(ObjectId group, Snapshot model, const Transform& transform = {});

  Result<void> set_transform(ObjectId object, const Transform& transform);
  Result<void> set_thresholds(ObjectId group, std::vector<double> thresholds);

  /// Replaces the model of an object or a level, which keeps its id. This ends its animation, if it has one.
  Result<void> set_model(ObjectId object, Snapshot model);

  /// These make the model of an object or a level, or the world, follow the scene's time from now on.
  Result<void> set_animation(ObjectId object, std::shared_ptr<const Animation> animation,
                             const Playback& playback = {});
  Result<void> set_world_animation(std::shared_ptr<const Animation> animation, const Playback& playback = {});

  /// Shows each animation's frame for this time, which is 0 at first. A call that fails changes nothing. From the first
  /// call on, `frame_all` and the size of a LOD group allow for every frame, so that neither jumps.
  Result<void> set_time(double seconds);

  Timeline timeline() const;

  /// Replaces the scene's point and spot lights. If one is invalid, it fails and changes nothing.
  Result<void> set_lights(std::vector<Light> lights);
  const std::vector<Light>& lights() const;

  /// Removing a group also removes its levels.
  Result<void> remove(ObjectId object);

  /// Crops the world as `Snapshot::cropped` does, and removes the objects and groups that lie wholly outside `region`.
  /// Both hold for every frame.
  Result<void> crop(const Box& region);

  /// Empty if there is no such object.
  std::string name(ObjectId object) const;

  /// A group counts as one, whatever its levels.
  std::size_t object_count() const;

  /// Lists the objects and groups, without the groups' levels. They are in insertion order until one is removed.
  std::vector<ObjectInfo> objects() const;

 private:
  friend const SceneData& data_of(const Scene& scene);
  friend void keep_world_file(Scene& scene, KeptFile file);

  std::unique_ptr<SceneData> data_;
};

}  // namespace cairn
