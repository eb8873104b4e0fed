#include "render/reference_shader.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "render/reference_caster.hpp"
#include "support/results.hpp"
#include "view/lighting.hpp"

namespace cairn {
namespace {

/// Finds the occlusion of each corner from the voxels themselves, as a check on `glsl::corner_occlusion`.
float reference_visibility(const VoxelModel& model, Vec3i cell, Face face, Vec3d point) {
  const Vec3i before = cell + normal(face);
  const int u_axis = (static_cast<int>(face) / 2 + 1) % 3;
  const int v_axis = (u_axis + 1) % 3;
  const Vec3d within = point - Vec3d(cell);
  unsigned levels = 0;
  for (int corner = 0; corner < 4; ++corner) {
    const Vec3i u = normal(static_cast<Face>(2 * u_axis + corner % 2));
    const Vec3i v = normal(static_cast<Face>(2 * v_axis + corner / 2));
    const auto opaque = [&](Vec3i offset) { return model.at(before + offset).in(Layer::opaque) ? 1u : 0u; };
    const unsigned walls = opaque(u) + opaque(v);
    levels |= (walls == 2 ? 3 : walls + opaque(u + v)) << (2 * corner);
  }
  return glsl::ambient_visibility(levels, glm::vec2(within[u_axis], within[v_axis]));
}

}  // namespace

Raster<glm::vec3> reference_radiance(const VoxelModel& model, const RenderOptions& options) {
  const ReferenceCaster caster(model);
  const Camera camera = options.camera.value_or(Camera{});
  const Lighting lighting = lighting_for(options, camera, Extent::of(model.state().tiers[0].bounds()));
  Raster<glm::vec3> image{.size = options.size};
  for (int pixel = 0; pixel < options.size.width * options.size.height; ++pixel) {
    const auto [y, x] = std::div(pixel, options.size.width);
    const Ray ray = must(ray_through(camera, options.size, x + 0.5, y + 0.5));
    const glm::vec3 sky = glsl::sky_radiance(lighting, ray.direction);
    glm::vec3 light = sky;
    const std::vector<Hit> hits = caster.hits({0, 0, 0}, ray.origin, ray.direction);
    for (std::size_t i = hits.size(); i-- > 0;) {
      const Hit& hit = hits[i];
      if (!hit.face) continue;
      const Vec3d point = ray.origin + hit.distance * ray.direction;
      const Vec3d facing = normal(*hit.face);
      const auto toward_sun = caster.hits({0, 0, 0}, point + 1e-6 * facing, Vec3d(lighting.sun));
      const bool shadowed = !toward_sun.empty() && caster.color_of(toward_sun.back()).a == 1;
      const glm::vec4 color = caster.color_of(hit);
      const float open = color.a == 1 ? reference_visibility(model, hit.cell, *hit.face, point) : 1;
      const Voxel voxel = model.at(hit.cell);
      glsl::MaterialParameters material = glsl::kMatte;
      if (voxel.is_material()) material.emission = model.materials[voxel.material_id()].emission;
      const float sun_cosine = shadowed ? 0 : std::max(glm::dot(glm::vec3(facing), lighting.sun), 0.0f);
      const glm::vec3 own = glsl::surface_radiance(lighting, material, color, facing, sun_cosine, open);
      const float transmittance = glsl::haze_transmittance(lighting, static_cast<float>(hit.distance));
      light = glsl::blend_layer(light, glm::mix(sky, own, transmittance), color.a, 0);
    }
    image.pixels.push_back(light);
  }
  return image;
}

}  // namespace cairn
