#include "query/model_hit.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "base/error.hpp"
#include "blocks/fluid_faces.hpp"
#include "view/longest_axis.hpp"

namespace cairn {
namespace {

struct ModelHit {
  const ModelQuad* quad = nullptr;  ///< Null for a miss.
  double distance = 0;
};

Result<Voxel> neighbor_of(const Grid& grid, const PartialCell& cell, Face side) {
  const Vec3l next = Vec3l(cell.entry.cell) + Vec3l(normal(side));
  if (cell.chunk != nullptr && chunk_of(next) == chunk_of(cell.entry.cell) && grid.clip.contains(next))
    return cell.chunk->at(next);
  const Box bounds = grid.bounds();
  if (glm::clamp(next, Vec3l(bounds.min), Vec3l(bounds.max)) != next) return Voxel{};
  CAIRN_ASSIGN(const Chunk chunk, grid.index().chunk(chunk_of(next)));
  return chunk.at(next);
}

/// Returns `judge(table, voxel, neighbor)` for the neighbour across `side`, with a table that has both.
template <typename T, typename Judge>
Result<T> judge_neighbor(const Grid& grid, const PartialCell& cell, Face side, Judge&& judge) {
  const Voxel voxel = cell.voxel;
  CAIRN_ASSIGN(Voxel neighbor, neighbor_of(grid, cell, side));
  if (grid.shapes != nullptr) return judge(grid.shapes->table(), voxel, neighbor);

  std::vector<Material> pair{grid.world.materials()[voxel.material_id()]};
  if (neighbor.is_material()) {
    pair.push_back(grid.world.materials()[neighbor.material_id()]);
    neighbor = Voxel::of_material(1, pair[1]);
  }
  CAIRN_ASSIGN(const auto table, MaterialTable::make(pair, {}));
  return judge(*table, Voxel::of_material(0, pair[0]), neighbor);
}

/// Whether the neighbour across `side` leaves the quads that are culled toward it.
Result<bool> side_shows(const Grid& grid, const PartialCell& cell, Face side) {
  return judge_neighbor<bool>(grid, cell, side, [&](const MaterialTable& table, Voxel own, Voxel neighbor) {
    return table.shows(own, neighbor, side);
  });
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

Result<ModelHit> intersect_model(const Grid& grid, const PartialCell& cell, const Ray& ray, double max_distance) {
  const RenderMaterial& drawn = *cell.drawn;
  // Floats are exact enough from the ray's nearest point to the cell's centre.
  const Vec3d unit = glm::normalize(ray.direction);
  const Vec3d from_corner = ray.origin - Vec3d(cell.entry.cell);
  const double skipped = std::max(glm::dot(0.5 - from_corner, unit), 0.0);
  const glm::vec3 origin(from_corner + skipped * unit);
  const glm::vec3 direction(unit);

  ModelHit nearest{.distance = max_distance};
  for (const ModelQuad& quad : drawn.variants[drawn.variant_at(cell.entry.cell)].quads()) {
    const float approach = glm::dot(direction, quad.plane.normal);
    if (!(approach < 0)) continue;
    const float along = (quad.plane.offset - glm::dot(origin, quad.plane.normal)) / approach;
    const double distance = skipped + static_cast<double>(along);
    // Of two quads in one plane, the later wins.
    if (!(distance >= 0 && distance <= nearest.distance) || !quad_covers(quad, origin + along * direction)) continue;
    if (drawn.has_inner_faces && quad.cull) {
      CAIRN_ASSIGN(const bool shows, side_shows(grid, cell, *quad.cull));
      if (!shows) continue;
    }
    nearest = {&quad, distance};
  }
  return nearest;
}

Face nearest_face(const ModelQuad& quad) {
  const int axis = longest_axis(glm::abs(quad.plane.normal));
  return static_cast<Face>(2 * axis + (quad.plane.normal[axis] > 0 ? 1 : 0));
}

/// Where a ray is first in a cell's fluid.
enum class FluidEntry : std::uint8_t { never, with_the_cell, through_the_top };

/// The fluid stands at the height that the renderer draws. This sets `top` and `distance` for a ray through the top.
Result<FluidEntry> intersect_fluid(const Grid& grid, const PartialCell& cell, const Ray& ray, float& top,
                                   double& distance) {
  const Vec3d unit = glm::normalize(ray.direction);
  const Vec3d start = ray.origin - Vec3d(cell.entry.cell);
  double height = cell.entry.face == Face::positive_y ? 1 : start.y;
  if (cell.entry.distance != 0 && cell.entry.face != Face::positive_y) height += cell.entry.distance * unit.y;
  if (height < static_cast<double>(glsl::fluid_height(cell.drawn->filling->fluid_level)))
    return FluidEntry::with_the_cell;
  CAIRN_ASSIGN(const std::uint32_t level, judge_neighbor<std::uint32_t>(grid, cell, Face::positive_y, fluid_level));
  if (level == glsl::kFullFluid) return FluidEntry::with_the_cell;
  if (!(ray.direction.y < 0)) return FluidEntry::never;
  top = glsl::fluid_height(level);
  distance = (static_cast<double>(top) - start.y) / unit.y;
  const Vec3d point = start + distance * unit;
  return std::min(point.x, point.z) < 0 || std::max(point.x, point.z) > 1 ? FluidEntry::never
                                                                          : FluidEntry::through_the_top;
}

}  // namespace

PartialCell partial_cell(const Hit& entry, Voxel voxel, const CellShapes& shapes, Voxel own, Kinds passed,
                         const Chunk* chunk) {
  return {entry,
          voxel,
          &shapes.table().of(own.material_id()),
          shapes.stop(own, 0, passed) == Stop::fluid,
          shapes.stop(own, 0, passed | kWaterKind) == Stop::quads,
          chunk};
}

Result<std::optional<Hit>> intersect_cell(const Grid& grid, const PartialCell& cell, const Ray& ray,
                                          double max_distance, HitDetail& detail) {
  detail = {.voxel = cell.voxel};
  FluidEntry fluid = FluidEntry::never;
  double distance = cell.entry.distance;
  if (cell.has_fluid) {
    CAIRN_ASSIGN(fluid, intersect_fluid(grid, cell, ray, detail.top, distance));
    if (!(distance <= max_distance)) fluid = FluidEntry::never;
  }
  if (fluid == FluidEntry::with_the_cell) return cell.entry;
  const bool meets_top = fluid == FluidEntry::through_the_top;
  ModelHit met;
  if (cell.has_model && !(meets_top && distance == cell.entry.distance)) {
    CAIRN_ASSIGN(met, intersect_model(grid, cell, ray, meets_top ? distance : max_distance));
  }
  if (met.quad == nullptr) {
    if (!meets_top) return std::nullopt;
    return Hit{.cell = cell.entry.cell, .face = Face::positive_y, .distance = distance};
  }
  // Without the grid's own shapes, the quad does not outlive the walk.
  detail = {.voxel = cell.voxel, .quad = grid.shapes != nullptr ? met.quad : nullptr};
  return Hit{.cell = cell.entry.cell, .face = nearest_face(*met.quad), .distance = met.distance};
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
