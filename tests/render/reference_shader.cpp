#include "render/reference_shader.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "base/srgb.hpp"
#include "render/reference_caster.hpp"
#include "support/results.hpp"
#include "view/lighting.hpp"

namespace cairn {
namespace {

glm::vec3 plain_sky(const Lighting& lighting, glm::vec3 direction) {
  const float thick = std::pow(1 - std::abs(direction.y), 4.0f);
  const float glow = std::pow(std::max(glm::dot(direction, lighting.sun), 0.0f), 8.0f);
  return glm::mix(direction.y < 0 ? lighting.nadir : lighting.zenith, lighting.horizon, thick) + glow * lighting.glow;
}

float plain_openness(const VoxelModel& model, Vec3i cell, Face face, Vec3d point) {
  const Vec3i before = cell + normal(face);
  const int u_axis = (static_cast<int>(face) / 2 + 1) % 3;
  const int v_axis = (u_axis + 1) % 3;
  const Vec3d within = point - Vec3d(cell);
  double shade = 0;
  for (int corner = 0; corner < 4; ++corner) {
    const Vec3i u = normal(static_cast<Face>(2 * u_axis + corner % 2));
    const Vec3i v = normal(static_cast<Face>(2 * v_axis + corner / 2));
    const auto opaque = [&](Vec3i offset) { return model.at(before + offset).in(Layer::opaque) ? 1 : 0; };
    const int walls = opaque(u) + opaque(v);
    shade += (walls == 2 ? 3 : walls + opaque(u + v)) * std::abs(1 - corner % 2 - within[u_axis]) *
             std::abs((corner < 2 ? 1 : 0) - within[v_axis]);
  }
  return static_cast<float>(1 - 0.2 * shade - 0.018 * shade * shade);
}

glm::vec3 plain_reflection(const Lighting& lighting, glm::vec3 albedo, glm::vec3 facing, float open, bool shadowed) {
  const float sunlit = shadowed ? 0 : std::max(glm::dot(facing, lighting.sun), 0.0f);
  const float away = std::max(-facing.x * lighting.sun.x - facing.z * lighting.sun.z, 0.0f);
  const glm::vec3 ambient =
      glm::mix(lighting.from_below, lighting.from_above, (facing.y + 1) / 2) + away * lighting.from_bounce;
  const glm::vec3 light = glm::min(albedo * (ambient * open + lighting.sunlight * sunlit * (open + 1) / 2.0f), 1.25f);
  const glm::vec3 excess = glm::max(light - 0.75f, 0.0f);
  return light - excess * excess;
}

}  // namespace

Image plain_lit_picture(const VoxelModel& model, const RenderOptions& options) {
  const PlainCaster caster(model);
  const Camera camera = options.camera.value_or(Camera{});
  const Lighting lighting(options, camera, Extent::of(model.state().tiers[0].bounds()));
  Image image{.size = options.size};
  for (int pixel = 0; pixel < options.size.width * options.size.height; ++pixel) {
    const auto [y, x] = std::div(pixel, options.size.width);
    const Ray ray = must(ray_through(camera, options.size, x + 0.5, y + 0.5));
    const glm::vec3 sky = plain_sky(lighting, ray.direction);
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
      const float open = color.a == 1 ? plain_openness(model, hit.cell, *hit.face, point) : 1;
      const Voxel voxel = model.at(hit.cell);
      const float emission = voxel.is_material() ? model.materials[voxel.material_id()].emission : 0;
      const glm::vec3 own = plain_reflection(lighting, color, facing, open, shadowed) + emission * glm::vec3(color);
      const float haze =
          std::max(static_cast<float>(hit.distance) - lighting.haze_start, 0.0f) * lighting.haze_per_voxel;
      light = glm::mix(light, glm::mix(sky, glm::min(own, 1.0f), 1 / (1 + haze / 4 + haze * haze)), color.a);
    }
    image.pixels.push_back({to_srgb(light.r), to_srgb(light.g), to_srgb(light.b)});
  }
  return image;
}

}  // namespace cairn
