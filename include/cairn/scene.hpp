#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "cairn/world.hpp"

namespace cairn {

struct SceneData;

/// Where an object stands. Its model is scaled about the point (0, 0, 0) of its voxels, then turned about that point,
/// which then goes to `position`.
struct Transform {
  Vec3d position{0, 0, 0};
  Vec3d rotation{0, 0, 0};  ///< Degrees about X, then Y, then Z.
  double scale = 1;         ///< From 2^-20 to 2^20.
};

/// Names an object within its scene. Once the object is removed, the id never names another.
enum class ObjectId : std::uint64_t {};

/// An object or a LOD group, as it stands.
struct ObjectInfo {
  ObjectId id{};
  std::string name{};
  Transform transform{};
  Vec3d low{0, 0, 0};  ///< The corners of a box in the world around it, with all its levels.
  Vec3d high{0, 0, 0};
};

/// A world, and voxel models placed in it. Objects that are given one snapshot share its data.
///
/// A *LOD group* is an object whose children are levels of detail, of which each view shows one. Its *size* in a view
/// is the diameter of its bounding sphere as a fraction of the picture's height. N levels need N - 1 strictly
/// descending thresholds: the first level whose threshold the size reaches is shown, or else the last. A group with
/// other thresholds is refused when it is drawn, with a warning, and shows its finest level.
///
/// A scene must not change while it is being drawn.
class Scene {
 public:
  explicit Scene(Snapshot world = {});
  Scene(Scene&& other) noexcept;
  Scene& operator=(Scene&& other) noexcept;
  ~Scene();

  /// One that can change, or be drawn on another thread, apart from this. It shares the voxels and has the same ids.
  Scene copy() const;

  const Snapshot& world() const;
  void set_world(Snapshot world);

  /// Names are for messages and reports.
  Result<ObjectId> add_object(Snapshot model, const Transform& transform = {}, std::string name = {});
  Result<ObjectId> add_group(std::vector<double> thresholds, const Transform& transform = {}, std::string name = {});

  /// Adds a level that is coarser than those the group has. `transform` places it within the group.
  Result<ObjectId> add_level(ObjectId group, Snapshot model, const Transform& transform = {});

  Result<void> set_transform(ObjectId object, const Transform& transform);
  Result<void> set_thresholds(ObjectId group, std::vector<double> thresholds);

  /// A group's levels go with it.
  Result<void> remove(ObjectId object);

  /// Crops the world as `Snapshot::cropped` does, and removes the objects and groups that lie wholly outside `region`.
  Result<void> crop(const Box& region);

  /// Empty if there is no such object.
  std::string name(ObjectId object) const;

  /// A group counts as one, whatever its levels.
  std::size_t object_count() const;

  /// Those that are counted. Until one is removed, they are in the order in which they were added.
  std::vector<ObjectInfo> objects() const;

 private:
  friend const SceneData& data_of(const Scene& scene);

  std::unique_ptr<SceneData> data_;
};

}  // namespace cairn
