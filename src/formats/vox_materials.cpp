#include "formats/vox_materials.hpp"

#include <algorithm>
#include <cmath>

#include "cairn/geometry.hpp"

namespace cairn {

std::vector<Material> default_vox_materials() {
  std::vector<Material> materials;
  const auto add = [&](Vec3i rgb) {
    const glm::vec<3, std::uint8_t> bytes(rgb);
    materials.push_back(
        {.color = {bytes.x, bytes.y, bytes.z}, .palette_index = static_cast<std::uint8_t>(materials.size())});
  };
  add({0, 0, 0});  // No voxel has index 0.
  // A cube of six levels a side without its black, then four ramps over the levels that the cube steps past.
  for (int i = 0; i < 215; ++i) add(255 - 51 * Vec3i(i / 36, i / 6 % 6, i % 6));
  for (const Vec3i ramp : {Vec3i(1, 0, 0), Vec3i(0, 1, 0), Vec3i(0, 0, 1), Vec3i(1, 1, 1)}) {
    for (int level = 14; level > 0; --level) {
      if (level % 3 != 0) add(17 * level * ramp);
    }
  }
  return materials;
}

void apply_vox_properties(const VoxDict& properties, Material& material) {
  // The clearest glass still shows in MagicaVoxel, by its reflections.
  constexpr float kClearest = 0.9f;
  const auto value = [&](std::string_view key, float absent, float most = 1) {
    const auto found = properties.numbers<float>(key);
    return found && std::isfinite(found->front()) ? std::clamp(found->front(), 0.0f, most) : absent;
  };

  // The editor keeps the sliders of every type that a material has been, so only those of its present type count.
  const std::string_view type = properties.find("_type").value_or("_diffuse");
  const bool blend = type == "_blend";
  const float weight = blend ? 0 : value("_weight", type == "_media" ? 0.5f : 0);
  if (blend || type == "_metal" || type == "_glass") material.roughness = value("_rough", material.roughness);
  if (blend || type == "_metal") material.metalness = value("_metal", weight);
  if (blend || type == "_glass" || type == "_media") {
    material.opacity = 1 - std::min(value("_trans", value("_alpha", weight)), kClearest);
  }
  if (type == "_emit") material.emission = value("_emit", weight) * std::exp2(value("_flux", 0, 4));
}

VoxProperties vox_properties_of(const Material& material) {
  const auto text = [](float value) { return fmt::format("{:.6f}", value); };
  if (material.emission > 0) {
    const float flux = std::clamp(std::ceil(std::log2(material.emission)), 0.0f, 4.0f);
    return {{"_type", "_emit"},
            {"_emit", text(std::min(material.emission / std::exp2(flux), 1.0f))},
            {"_flux", text(flux)}};
  }
  const bool clear = material.opacity < 1;
  if (!clear && material.metalness == 0 && material.roughness == 1) return {};
  VoxProperties properties{{"_type", "_metal"}, {"_rough", text(material.roughness)}};
  if (!clear || material.metalness > 0) properties.push_back({"_metal", text(material.metalness)});
  if (!clear) return properties;
  properties[0][1] = material.metalness > 0 ? "_blend" : "_glass";
  for (const char* key : {"_trans", "_alpha"}) properties.push_back({key, text(1 - material.opacity)});
  return properties;
}

Material as_vox_stores_it(const Material& material) {
  const std::string bytes = encode_vox_dict(vox_properties_of(material));
  Cursor input(as_bytes(bytes));
  Material stored{.color = material.color};
  apply_vox_properties(VoxDict(input), stored);
  return stored;
}

}  // namespace cairn
