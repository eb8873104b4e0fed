#pragma once

#include <unordered_map>

#include "collision/voxel_search.hpp"
#include "query/instance_bvh.hpp"

namespace cairn::collision {

using Ignored = std::optional<ObjectId>;

/// What a sweep does about the shapes that its box starts inside.
enum class Inside : std::uint8_t { blocks_going_deeper, blocks, is_ignored };

/// The bodies of a scene, and the queries of `Collider` on them. Arguments are not checked.
class Obstacles {
 public:
  explicit Obstacles(CollisionRules rules);
  Obstacles(const Obstacles&) = delete;
  Obstacles& operator=(const Obstacles&) = delete;

  void set_world(const Snapshot& world);
  void set_objects(const SceneData& scene);

  const Body& world() const { return world_; }
  std::uint64_t memory_cap() const { return memory_cap_; }

  Result<std::optional<Contact>> overlap(const Aabb& box, Ignored ignored);
  Result<std::vector<Contact>> contacts(const Aabb& box, Ignored ignored);
  Result<std::optional<SweepHit>> sweep(const Aabb& box, Vec3d motion, Ignored ignored,
                                        Inside inside = Inside::blocks_going_deeper);
  Result<Immersion> immersion(const Aabb& box, Ignored ignored);

  /// Returns how far `box` must go along a unit vector to leave all the shapes that it overlaps, or 0 if there is none.
  Result<double> exit_distance(const Aabb& box, Vec3d direction, Ignored ignored);

 private:
  Body body_of(const SceneData& scene, const SceneObject& object);

  template <typename Query>
  Result<void> search(const AlignedProbe& probe, Ignored ignored, Query& query);
  template <typename Query>
  Result<void> search_objects(std::uint32_t node, const AlignedProbe& probe, Ignored ignored, Query& query);

  CollisionRules rules_;
  RecentChunks chunks_;
  Body world_;
  std::uint64_t memory_cap_ = kDefaultMaxMemory;

  std::shared_ptr<const void> scene_identity_;
  std::uint64_t scene_revision_ = 0;
  std::vector<Body> objects_;  // By the scene's slots.
  std::unordered_map<const MaterialList*, std::shared_ptr<ShapeTable>> tables_;
  InstanceBvh bvh_;
  std::vector<std::uint32_t> slots_;  // Of the BVH's boxes.
};

}  // namespace cairn::collision
