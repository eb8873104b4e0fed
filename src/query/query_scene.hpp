#pragma once

#include <map>
#include <vector>

#include "cairn/intersector.hpp"
#include "query/grid.hpp"
#include "query/instance_bvh.hpp"
#include "scene/render_objects.hpp"

namespace cairn {

struct FramePlan;
struct RenderOptions;

/// A grid that an object places in the world. It fills two cache lines.
struct alignas(64) Instance {
  Placement placement;
  std::uint32_t grid = 0;
  ObjectId object{};

  /// The ray in the model's space. Its direction keeps its length, and distances shrink by the scale.
  Ray to_model(const Ray& ray) const {
    return {(ray.origin - placement.position) * placement.axes * (1 / placement.scale), ray.direction * placement.axes};
  }
};

/// A scene as rays meet it: a two-level hierarchy, with a BVH over instances of grids. It never changes.
struct QueryScene {
  /// It takes from `before` the shapes of the materials that have not changed.
  static Result<QueryScene> of(const Scene& scene, const IntersectorOptions& options, const QueryScene& before);

  /// Holds what a frame shows. Of a LOD group that is fading, it has the level of the first pixel.
  static Result<QueryScene> of(const Snapshot& world, const FramePlan& plan, const RenderOptions& options,
                               const QueryScene& before);

  std::vector<Grid> grids;        ///< The world's come first, from the finest. Objects of one model and tier share one.
  std::uint32_t world_grids = 0;  ///< How many are the world's.
  std::vector<Instance> instances;
  InstanceBvh bvh;
  std::uint64_t memory_cap = kDefaultMaxMemory;  ///< The result of `scene_memory_cap`.

  BlockModels blocks;
  std::map<std::shared_ptr<const MaterialList>, std::shared_ptr<const CellShapes>> shapes;
};

}  // namespace cairn
