#include "render/reference_shader.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "base/srgb.hpp"
#include "light/contact_map.hpp"
#include "light/lamplight.hpp"
#include "light/light_tree.hpp"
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

class ReferenceShader {
 public:
  ReferenceShader(const VoxelModel& model, const RenderOptions& options, std::span<const Light> lights)
      : model_(model),
        options_(options),
        caster_(model),
        world_{model.snapshot(), must(MaterialTable::make(model.materials, {}))},
        bounds_(Extent::of(Internals::state(world_.snapshot).tiers[0].bounds())),
        lighting_(lighting_for(options, options.camera.value_or(Camera{}), bounds_)),
        lights_(lights, {0, 0, 0}, std::exp2(options.exposure)) {
    if (options.ground) ground_ = options.ground->height.value_or(bounds_.low.y);
    must(lamplight_.follow(world_, ground_, kDefaultMaxMemory));
    must(contact_.update(world_, ground_));
  }

  glm::vec4 radiance(const Ray& ray) {
    const bool meets_ground = ground_ && ray.direction.y < 0;
    const double to_ground = meets_ground ? (ground_.value_or(0) - ray.origin.y) / ray.direction.y : HUGE_VAL;
    const glm::vec3 sky = glsl::sky_radiance(lighting_, ray.direction);
    glm::vec4 light(0);
    if (meets_ground) {
      light = on_ground(ray, to_ground, sky);
    } else if (!options_.transparent) {
      light = {sky + glsl::celestial_radiance(lighting_, ray.direction), 1};
    }
    const std::vector<Hit> hits = caster_.hits({0, 0, 0}, ray.origin, ray.direction);
    for (std::size_t i = hits.size(); i-- > 0;) {
      const Hit& hit = hits[i];
      if (!hit.face || hit.distance > to_ground) continue;
      const Vec3d point = ray.origin + hit.distance * ray.direction;
      const glm::vec4 color = caster_.color_of(hit);
      const float open = color.a == 1 ? reference_visibility(model_, hit.cell, *hit.face, point) : 1;
      const Voxel voxel = model_.at(hit.cell);
      glsl::MaterialParameters material = glsl::kMatte;
      if (voxel.is_material()) material.emission = model_.materials[voxel.material_id()].emission;
      const glm::vec3 own = lit(point, normal(*hit.face), material, color, open);
      const float transmittance = glsl::haze_transmittance(lighting_, static_cast<float>(hit.distance));
      light = glm::mix(light, glm::vec4(glm::mix(sky, own, transmittance), 1), glsl::layer_weight(color.a, 0));
    }
    return light;
  }

 private:
  /// `limit` is in multiples of `toward`.
  bool is_blocked(Vec3d point, Vec3d toward, double limit) const {
    const auto hits = caster_.hits({0, 0, 0}, point, toward);
    return !hits.empty() && caster_.color_of(hits.back()).a == 1 && hits.back().distance < limit;
  }

  float sun_cosine(Vec3d point, Vec3d facing) const {
    if (is_blocked(point + 1e-6 * facing, lighting_.sun, HUGE_VAL)) return 0;
    return std::max(glm::dot(glm::vec3(facing), lighting_.sun), 0.0f);
  }

  glm::vec3 lit(Vec3d on_surface, Vec3d facing, glsl::MaterialParameters material, glm::vec3 albedo, float open) {
    const Vec3d point = on_surface + 1e-4 * facing;
    glm::vec3 lamplight(0);
    if (Lamplight::Field* field = lamplight_.world()) {
      const Vec3i chunk = chunk_of(glm::floor(point));
      if (const auto volume = must(lamplight_.volume(*field, {0, chunk}, Loading::wait)).value_or(nullptr)) {
        lamplight = glsl::sample_volume(volume->data(), point - Vec3d(chunk * kChunkSize - glsl::kVolumeBorder));
      }
    }
    glm::vec3 direct(0);
    for (const glsl::PointLight& light : lights_.lights) {
      if (!is_blocked(point, Vec3d(light.position) - point, 1))
        direct += light.intensity * glsl::light_received(light, point, facing);
    }
    return glsl::surface_radiance(lighting_, material, albedo, facing, sun_cosine(on_surface, facing), open) +
           glsl::local_radiance(material, albedo, lamplight, direct, open);
  }

  glm::vec4 on_ground(const Ray& ray, double distance, glm::vec3 sky) {
    const Vec3d point = ray.origin + distance * ray.direction;
    const float open =
        glsl::ground_visibility(contact_.view({0, 0, 0}), contact_.texels().data(), glm::vec2(point.x, point.z));
    const float transmittance = glsl::haze_transmittance(lighting_, static_cast<float>(distance));
    if (options_.transparent)
      return {0, 0, 0, transmittance * glsl::shadow_opacity(lighting_, sun_cosine(point, {0, 1, 0}), open)};
    const Color color = options_.ground.value_or(Ground{}).color;
    const glm::vec3 albedo(to_linear(color.r), to_linear(color.g), to_linear(color.b));
    return {glm::mix(sky, lit(point, {0, 1, 0}, glsl::kMatte, albedo, open), transmittance), 1};
  }

  const VoxelModel& model_;
  const RenderOptions& options_;
  ReferenceCaster caster_;
  ShownWorld world_;
  Extent bounds_;
  Lighting lighting_;
  LightTree lights_;
  std::optional<double> ground_;
  Lamplight lamplight_;
  ContactMap contact_;
};

}  // namespace

Raster<glm::vec4> reference_radiance(const VoxelModel& model, const RenderOptions& options,
                                     std::span<const Light> lights) {
  ReferenceShader shader(model, options, lights);
  Raster<glm::vec4> image{.size = options.size};
  for (int pixel = 0; pixel < options.size.width * options.size.height; ++pixel) {
    const auto [y, x] = std::div(pixel, options.size.width);
    image.pixels.push_back(
        shader.radiance(must(ray_through(options.camera.value_or(Camera{}), options.size, x + 0.5, y + 0.5))));
  }
  return image;
}

}  // namespace cairn
