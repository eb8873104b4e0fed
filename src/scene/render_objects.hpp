#pragma once

#include <glm/mat3x3.hpp>

#include "lod/cut.hpp"
#include "scene/scene_data.hpp"

namespace cairn {

/// A point p of a model is at `position + axes * p * scale` in the world.
struct Placement {
  Vec3d position{0, 0, 0};
  glm::dmat3 axes{1};
  double scale = 1;

  static Placement of(const Transform& transform);

  /// Composes two placements. `inner` is applied first.
  Placement operator*(const Placement& inner) const;
  Vec3d operator*(Vec3d point) const { return position + axes * point * scale; }

  /// Returns the axis-aligned bounds of `extent` once it is placed.
  Extent operator*(const Extent& extent) const;
};

/// A model as a renderer needs it.
struct RenderObject {
  Snapshot model;
  Placement placement;
  Extent extent;  ///< The world-space bounds. They are invalid if the model is empty.
  bool empty = true;
};

struct BoundingSphere {
  Vec3d centre{};
  double radius = 0;
};

/// A generational handle to a render object. It is valid until its scene object is removed or another scene is
/// synchronised, and never refers to anything after that.
struct RenderHandle {
  std::uint32_t slot = 0;
  std::uint64_t serial = 0;

  friend bool operator==(RenderHandle, RenderHandle) = default;
};

class HandledScene;

/// One renderer's mirror of a scene's objects.
class RenderObjects {
 public:
  /// Gives each object of `scene` a handle, and brings those that changed up to date. An unchanged scene costs nothing.
  HandledScene synchronize(const SceneData& scene);

  /// Returns null for a stale handle.
  const RenderObject* find(RenderHandle handle) const {
    return handle.slot < serials_.size() && serials_[handle.slot] == handle.serial ? &objects_[handle.slot] : nullptr;
  }

 private:
  friend class HandledScene;

  void update(const SceneData& scene, std::uint32_t slot);

  std::shared_ptr<const void> scene_identity_;
  std::uint64_t revision_ = 0;
  std::uint64_t last_serial_ = 0;
  std::vector<RenderHandle> plain_;

  // These are indexed by the scene's slots.
  std::vector<ObjectId> ids_;
  std::vector<std::uint64_t> serials_;
  std::vector<RenderObject> objects_;
  std::vector<BoundingSphere> spheres_;
};

/// A scene whose objects all have handles. Only `RenderObjects::synchronize` makes one, so code that takes it cannot
/// run before that. It is valid until the scene changes.
class HandledScene {
 public:
  const SceneData& scene() const { return *scene_; }
  const RenderObjects& objects() const { return *objects_; }

  RenderHandle handle(ObjectId id) const { return {slot_of(id), objects_->serials_[slot_of(id)]}; }

  /// The objects that are in no group.
  const std::vector<RenderHandle>& plain_objects() const { return objects_->plain_; }

  /// Returns the sphere around all of a group's levels.
  const BoundingSphere& sphere(ObjectId group) const { return objects_->spheres_[slot_of(group)]; }

 private:
  friend class RenderObjects;
  HandledScene(const SceneData& scene, const RenderObjects& objects) : scene_(&scene), objects_(&objects) {}

  const SceneData* scene_;
  const RenderObjects* objects_;
};

/// Returns an empty box for a group.
Box bounds_of_model(const SceneObject& object);

/// Works like `bounds_of_model`, but covers every frame once the scene's time has been set.
Box steady_bounds_of_model(const SceneData& scene, const SceneObject& object);

/// Returns the transform of `object` in world space.
Placement placement_of(const SceneData& scene, const SceneObject& object);

}  // namespace cairn
