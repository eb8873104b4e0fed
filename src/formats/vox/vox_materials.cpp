#include "formats/vox/vox_materials.hpp"

#include <algorithm>
#include <cmath>

#include "cairn/geometry.hpp"

namespace cairn {
namespace {

/// The clearest glass still shows in MagicaVoxel, by its reflections.
constexpr float kClearest = 0.9f;

}  // namespace

std::vector<Material> default_vox_materials() {
  std::vector<Material> materials;
  const auto add = [&](Vec3i rgb) {
    const glm::vec<3, std::uint8_t> bytes(rgb);
    materials.push_back(
        {.color = {bytes.x, bytes.y, bytes.z}, .palette_index = static_cast<std::uint8_t>(materials.size())});
  };
  add({0, 0, 0});  // No voxel has index 0.
  // The palette is a 6x6x6 colour cube without black, then four ramps over the levels that the cube skips.
  for (int i = 0; i < 215; ++i) add(255 - 51 * Vec3i(i / 36, i / 6 % 6, i % 6));
  for (const Vec3i ramp : {Vec3i(1, 0, 0), Vec3i(0, 1, 0), Vec3i(0, 0, 1), Vec3i(1, 1, 1)}) {
    for (int level = 14; level > 0; --level) {
      if (level % 3 != 0) add(17 * level * ramp);
    }
  }
  return materials;
}

void apply_vox_properties(const VoxDict& properties, Material& material) {
  const auto value = [&](std::string_view key, float absent, float most = 1) {
    return static_cast<float>(
        std::clamp(properties.number(key, static_cast<double>(absent)), 0.0, static_cast<double>(most)));
  };

  // The editor keeps the sliders of every type that a material has had, so only those of its current type count.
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

bool has_unkept_vox_properties(const VoxDict& properties) {
  const auto is_set = [&](std::string_view key, double usual) {
    return std::abs(properties.number(key, usual) - usual) > 1e-3;
  };
  const std::string_view type = properties.find("_type").value_or("_diffuse");
  if (type == "_diffuse") return false;
  if (type == "_emit") return is_set("_ldr", 0) || is_set("_glow", 0);
  if (type != "_metal" && type != "_glass" && type != "_blend") return true;
  if (is_set("_ior", 0.3) || is_set("_ri", 1.3)) return true;
  if (type != "_glass" && (is_set("_sp", 1) || is_set("_spec", 0.5) || is_set("_plastic", 0))) return true;
  const double clearness =
      properties.number("_trans", properties.number("_alpha", type == "_glass" ? properties.number("_weight", 0) : 0));
  if (type == "_metal" || clearness == 0) return false;
  return clearness > double{kClearest} + 1e-3 || is_set("_att", 0) || is_set("_d", 0.05) || is_set("_media", 0);
}

VoxProperties read_old_vox_material(Cursor& content) {
  constexpr std::array kTypes{"_diffuse", "_metal", "_glass", "_emit", "_unknown"};
  constexpr std::array kKeys{"_plastic", "_rough", "_spec", "_ior", "_att", "_flux", "_glow"};
  VoxProperties properties{{"_type", kTypes[std::min<std::size_t>(content.read<std::uint32_t>(), kTypes.size() - 1)]}};
  properties.push_back({"_weight", fmt::format("{}", content.read<float>())});
  // A value from 0 to 1 follows for each bit that is set. The value for power maps to the range 0 to 4.
  const auto present = content.read<std::uint32_t>();
  for (std::size_t bit = 0; bit < kKeys.size() && content.remaining() != 0; ++bit) {
    if ((present >> bit & 1) == 0) continue;
    const float range = std::string_view(kKeys[bit]) == "_flux" ? 4 : 1;
    properties.push_back({kKeys[bit], fmt::format("{}", range * content.read<float>())});
  }
  return properties;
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
  for (const char* key : {"_trans", "_alpha"})
    properties.push_back({key, text(std::min(1 - material.opacity, kClearest))});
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
