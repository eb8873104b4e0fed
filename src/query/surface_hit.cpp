#include "query/surface_hit.hpp"

#include <glm/common.hpp>

#include "base/error.hpp"
#include "query/model_hit.hpp"
#include "view/face_color.hpp"
#include "world/column_reader.hpp"

namespace cairn {
namespace {

/// Sets the colour and the texture coordinates at a point within the cell, from quads that lie on one another.
void sample_quads(std::span<const ModelQuad> quads, glm::vec3 within, SurfaceHit& surface) {
  const glm::vec2 on_plane = plane_point(quads.front(), within);
  surface.uv = texture_point(quads.front(), on_plane);
  surface.color = sample_skin(quads, on_plane, 0);
}

void describe_material(const SceneHit& found, glm::vec3 within, SurfaceHit& surface) {
  const Grid& grid = *found.grid;
  const std::uint32_t id = found.detail.voxel.material_id();
  surface.material = &grid.world.materials()[id];
  if (found.detail.quad != nullptr) {
    sample_quads({found.detail.quad, 1}, within, surface);
    return;
  }
  const RenderMaterial& own = grid.shapes->table().of(id, grid.tier);
  const RenderMaterial& cube = own.filling != nullptr ? *own.filling : own;
  surface.water = cube.is_water;
  surface.color = {cube.color.r, cube.color.g, cube.color.b, cube.opacity};
  if (cube.variants.empty() || !surface.face) return;
  sample_quads(cube.variants[cube.variant_at(surface.cell)].side(*surface.face), within, surface);
  if (cube.body == Body::solid) surface.color.a = 255;
}

}  // namespace

Result<void> describe_hit(const Ray& ray, const SceneHit& found, SurfaceHit& surface) {
  const Grid& grid = *found.grid;
  const Ray own = found.instance != nullptr ? found.instance->to_model(ray) : ray;
  const Vec3d corner = Vec3d(found.hit.cell) * grid.cell_size();
  static_cast<Hit&>(surface) = found.hit;
  surface.tier = grid.tier;
  surface.normal = -own.direction;
  surface.point = own.origin + surface.distance * own.direction;
  if (found.detail.quad != nullptr) {
    surface.normal = found.detail.quad->plane.normal;
  } else if (surface.face) {
    // The walk may have been in floats. This puts the point exactly on the face.
    const int side = static_cast<int>(*surface.face);
    const int axis = side / 2;
    const double high = axis == 1 ? static_cast<double>(found.detail.top) : 1;
    const double plane = corner[axis] + side % 2 * high * grid.cell_size();
    if (own.direction[axis] != 0) surface.distance = std::abs((plane - own.origin[axis]) / own.direction[axis]);
    surface.point = glm::clamp(own.origin + surface.distance * own.direction, corner, corner + grid.cell_size());
    surface.point[axis] = plane;
    surface.normal = normal(*surface.face);
  }

  const glm::vec3 within = glm::vec3(surface.point - corner) / static_cast<float>(grid.cell_size());
  if (surface.face) surface.uv = default_uv(within, *surface.face);
  if (Voxel voxel = found.detail.voxel; voxel.is_material()) {
    describe_material(found, within, surface);
  } else {
    if (voxel.is_uncolored()) {
      CAIRN_ASSIGN(voxel, ColumnReader(grid.index()).surface(surface.cell));
    }
    const Color color = voxel.color(grid.world.materials()).value_or(kEarthColor);
    surface.color = {color.r, color.g, color.b, found.detail.voxel.opacity({})};
  }

  if (found.instance != nullptr) {
    const Placement& placement = found.instance->placement;
    surface.distance *= placement.scale;
    surface.point = placement * surface.point;
    surface.normal = placement.axes * surface.normal;
    surface.object = found.instance->object;
  }
  return {};
}

}  // namespace cairn
