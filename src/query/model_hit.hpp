#pragma once

#include "query/grid.hpp"

namespace cairn {

/// A cell of full detail that a ray has entered, and whose content may not fill it.
struct PartialCell {
  Hit entry;  ///< The hit that a cube there would be.
  Voxel voxel;
  const RenderMaterial* drawn = nullptr;
  bool has_fluid = false;        ///< Whether it has water or lava that stops the ray.
  bool has_model = false;        ///< Whether it has a block model that does.
  const Chunk* chunk = nullptr;  ///< The cell's chunk, if it is at hand. Most neighbours then need no look-up.
};

/// Returns what a ray with this filter may meet in a cell, if `shapes` says that it is not simply a cube or nothing.
/// `own` is the cell's voxel in terms of `shapes`.
PartialCell partial_cell(const Hit& entry, Voxel voxel, const CellShapes& shapes, Voxel own, Kinds passed,
                         const Chunk* chunk = nullptr);

/// Finds the nearer of the fluid, and the quads of the block model that face the ray and have no hole where it meets
/// them. The rules are the renderer's: what leaves the cell is cut off, and a neighbour may hide a quad that can be
/// seen through.
Result<std::optional<Hit>> intersect_cell(const Grid& grid, const PartialCell& cell, const Ray& ray,
                                          double max_distance, HitDetail& detail);

/// The coordinates on the quad's plane of a point in its cell.
glm::vec2 plane_point(const ModelQuad& quad, glm::vec3 point);

/// The texture coordinates of a point on the quad's plane.
glm::vec2 texture_point(const ModelQuad& quad, glm::vec2 on_plane);

}  // namespace cairn
