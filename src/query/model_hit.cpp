#include "query/model_hit.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "base/error.hpp"

namespace cairn {
namespace {

/// Whether the neighbour across `side` leaves the quads that are culled toward it.
Result<bool> side_shows(const Grid& grid, Voxel voxel, Vec3i cell, Face side) {
  const Box& bounds = grid.index().bounds();
  const Vec3l next = Vec3l(cell) + Vec3l(normal(side));
  Voxel neighbor;
  if (glm::clamp(next, Vec3l(bounds.min), Vec3l(bounds.max)) == next) {
    CAIRN_ASSIGN(const Chunk chunk, grid.index().chunk(chunk_of(next)));
    neighbor = chunk.at(next);
  }
  if (grid.shapes != nullptr) return grid.shapes->table().shows(voxel, neighbor, side);

  std::vector<Material> pair{grid.world.materials()[voxel.material_id()]};
  if (neighbor.is_material()) {
    pair.push_back(grid.world.materials()[neighbor.material_id()]);
    neighbor = Voxel::of_material(1, pair[1]);
  }
  CAIRN_ASSIGN(const auto table, MaterialTable::make(pair, {}));
  return table->shows(Voxel::of_material(0, pair[0]), neighbor, side);
}

/// Whether the quad is at a point of its plane. Quads overlap by the tolerance, so that no ray slips between two.
bool quad_covers(const ModelQuad& quad, glm::vec3 point) {
  const glm::vec3 off_centre = glm::abs(point - 0.5f);
  if (std::max({off_centre.x, off_centre.y, off_centre.z}) > 0.5f + kModelTolerance) return false;
  const glm::vec2 on_plane = plane_point(quad, point);
  const glm::vec2 outside = glm::max(quad.plane.low - on_plane, on_plane - quad.plane.high);
  if (std::max(outside.x, outside.y) > kModelTolerance) return false;
  return quad.coverage != Coverage::cutout || quad.texture->sample(texture_point(quad, on_plane)).a >= 128;
}

}  // namespace

Result<ModelHit> intersect_model(const Grid& grid, const RenderMaterial& drawn, Voxel voxel, Vec3i cell, const Ray& ray,
                                 double max_distance) {
  // Floats are exact enough from the ray's nearest point to the cell's centre.
  const Vec3d unit = glm::normalize(ray.direction);
  const Vec3d from_corner = ray.origin - Vec3d(cell);
  const double skipped = std::max(glm::dot(0.5 - from_corner, unit), 0.0);
  const glm::vec3 origin(from_corner + skipped * unit);
  const glm::vec3 direction(unit);

  ModelHit nearest{.distance = max_distance};
  for (const ModelQuad& quad : drawn.variants[drawn.variant_at(cell)].quads()) {
    const float approach = glm::dot(direction, quad.plane.normal);
    if (!(approach < 0)) continue;
    const float along = (quad.plane.offset - glm::dot(origin, quad.plane.normal)) / approach;
    const double distance = skipped + static_cast<double>(along);
    // Of two quads in one plane, the later wins.
    if (!(distance >= 0 && distance <= nearest.distance) || !quad_covers(quad, origin + along * direction)) continue;
    if (drawn.has_inner_faces && quad.cull) {
      CAIRN_ASSIGN(const bool shows, side_shows(grid, voxel, cell, *quad.cull));
      if (!shows) continue;
    }
    nearest = {&quad, distance};
  }
  return nearest;
}

Face nearest_face(const ModelQuad& quad) {
  const glm::vec3 size = glm::abs(quad.plane.normal);
  int axis = size.x >= size.z ? 0 : 2;
  if (size.y > size[axis]) axis = 1;
  return static_cast<Face>(2 * axis + (quad.plane.normal[axis] > 0 ? 1 : 0));
}

glm::vec2 plane_point(const ModelQuad& quad, glm::vec3 point) {
  return {glm::dot(point, quad.plane.u_axis), glm::dot(point, quad.plane.v_axis)};
}

glm::vec2 texture_point(const ModelQuad& quad, glm::vec2 on_plane) {
  const QuadPlane& plane = quad.plane;
  const glm::vec2 inside = glm::min(glm::max(on_plane, plane.low + kModelTolerance), plane.high - kModelTolerance);
  return plane.to_texture * glm::vec3(inside, 1);
}

}  // namespace cairn
