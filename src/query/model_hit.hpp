#pragma once

#include "query/grid.hpp"

namespace cairn {

struct ModelHit {
  const ModelQuad* quad = nullptr;  ///< Null for a miss.
  double distance = 0;
};

/// The nearest quad of the block model in `cell` that faces the ray and has no hole where the ray meets it. `drawn` is
/// the render material of `voxel`. The rules are the renderer's: what leaves the cell is cut off, and a neighbour may
/// hide a quad that can be seen through.
Result<ModelHit> intersect_model(const Grid& grid, const RenderMaterial& drawn, Voxel voxel, Vec3i cell, const Ray& ray,
                                 double max_distance);

/// The face whose normal is nearest to the quad's.
Face nearest_face(const ModelQuad& quad);

/// The coordinates on the quad's plane of a point in its cell.
glm::vec2 plane_point(const ModelQuad& quad, glm::vec3 point);

/// The texture coordinates of a point on the quad's plane.
glm::vec2 texture_point(const ModelQuad& quad, glm::vec2 on_plane);

}  // namespace cairn
