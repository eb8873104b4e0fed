#include "gpu/resident_light.hpp"

#include "light/light_tree.hpp"
#include "world/terrain_water.hpp"

namespace cairn::gpu {

void ResidentLight::light_by_sky(const RenderOptions& options, FramePlan& plan) {
  if (sky_map_.apply(options, plan)) heap_.release(sky_texels_);
}

Result<std::uint32_t> ResidentLight::address_of(Block& block, std::span<const std::uint32_t> texels) {
  if (block.empty() && !texels.empty()) CAIRN_TRY(heap_.replace(block, texels, 0));
  return block.at;
}

Result<glsl::LightRecord> ResidentLight::update(std::span<const Light> lights, const FramePlan& plan,
                                                const RenderOptions& options, std::span<ShownSpace> spaces) {
  const bool lit = options.color && options.shading == Shading::lit;
  const Vec3l anchor = plan.ray_generator.anchor;
  CAIRN_ASSIGN(const bool is_new, contact_map_.update(spaces[0].cut->world(), lit ? plan.ground : std::nullopt));
  if (is_new) heap_.release(contact_texels_);
  const bool has_terrain = std::ranges::any_of(
      spaces, [](const ShownSpace& space) { return space.cut->world().render_materials->terrain_water() != nullptr; });
  glsl::LightRecord record{.sky_map = sky_map_.view(),
                           .contact_map = contact_map_.view(anchor),
                           .anchor = anchor,
                           .terrain_water = has_terrain ? kTerrainWaterOpacity : 0u};
  CAIRN_ASSIGN(record.sky_texels, address_of(sky_texels_, sky_map_.texels()));
  CAIRN_ASSIGN(record.contact_texels, address_of(contact_texels_, contact_map_.texels()));

  if (const LightTree tree(lit ? lights : lights.first(0), anchor, static_cast<double>(plan.film.gain));
      !tree.nodes.empty()) {
    CAIRN_TRY(heap_.replace<glsl::PointLight>(lights_, tree.lights));
    CAIRN_TRY(heap_.replace<glsl::LightNode>(light_nodes_, tree.nodes));
    record.lights = lights_.at;
    record.light_nodes = light_nodes_.at;
    record.light_node_count = static_cast<std::uint32_t>(tree.nodes.size());
  }
  CAIRN_TRY(volumes_.update(plan, options, spaces, record));
  return record;
}

}  // namespace cairn::gpu
