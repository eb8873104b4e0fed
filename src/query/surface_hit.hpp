#pragma once

#include "query/query_scene.hpp"

namespace cairn {

/// The nearest hit of a ray so far.
struct SceneHit {
  const Grid* grid = nullptr;          ///< Null for a miss.
  const Instance* instance = nullptr;  ///< Null for the world.
  Hit hit;                             ///< In the grid's own space.
  HitDetail detail;
};

/// Works out the rest of a hit. The ray's direction must be of length one. It may load chunks, to find the colour that
/// an uncoloured voxel shows.
Result<void> describe_hit(const Ray& ray, const SceneHit& found, SurfaceHit& surface);

}  // namespace cairn
