#include "formats/vox/vox_materials.hpp"

#include <algorithm>
#include <cmath>

#include "cairn/geometry.hpp"

namespace cairn {
namespace {

/// The clearest glass still shows in MagicaVoxel, by its reflections.
constexpr float kClearest = 0.9f;

constexpr float kDefaultVoxDensity = 0.05f;
constexpr float kMostVoxDensity = 100;
/// These multiply `_d`. At its default, ten voxels of a cloud let 2% of the light straight through, and ten voxels of
/// glass multiply it by their colour once.
constexpr float kCloudPerVoxDensity = 8;
constexpr float kGlassPerVoxDensity = 2;

enum class VoxMedium : std::uint8_t { absorb, scatter, emit, subsurface };

/// MagicaVoxel leaves out a value of 0, so the usual medium absorbs.
VoxMedium vox_medium_of(const VoxDict& properties, VoxMedium absent = VoxMedium::absorb) {
  constexpr auto kNames = std::to_array<std::string_view>({"_absorb", "_scatter", "_emit", "_sss"});
  for (std::size_t number = 0; number < kNames.size(); ++number) {
    if (properties.find("_media_type") == kNames[number]) return static_cast<VoxMedium>(number);
  }
  return static_cast<VoxMedium>(std::clamp(properties.number("_media", static_cast<double>(absent)), 0.0, 3.0));
}

float vox_value(const VoxDict& properties, std::string_view key, float absent, float least = 0, float most = 1) {
  return static_cast<float>(std::clamp<double>(properties.number(key, static_cast<double>(absent)),
                                               static_cast<double>(least), static_cast<double>(most)));
}

void apply_vox_medium(const VoxDict& properties, bool is_cloud, Material& material) {
  const bool is_bare_cloud = is_cloud && !properties.find("_d");
  const float density = vox_value(properties, "_d", is_bare_cloud ? kDefaultVoxDensity : 0, 0, kMostVoxDensity);
  const VoxMedium medium = vox_medium_of(properties, is_bare_cloud ? VoxMedium::scatter : VoxMedium::absorb);
  if (medium == VoxMedium::absorb) {
    material.absorption = density * (is_cloud ? kCloudPerVoxDensity : kGlassPerVoxDensity);
  } else if (medium == VoxMedium::emit) {
    material.emission = std::max(material.emission, std::min(density / kDefaultVoxDensity, 16.0f));
  } else if (density > 0) {
    material.scattering = density * kCloudPerVoxDensity;
    material.anisotropy = vox_value(properties, "_g", 0, -1);
  }
}

void add_vox_number(VoxProperties& properties, const char* key, float value) {
  properties.push_back({key, fmt::format("{:.6f}", value)});
}

/// A MATL chunk has one medium, so scattering wins over absorption.
void add_vox_medium(const Material& material, bool is_cloud, VoxProperties& properties) {
  for (const char* key : {"_trans", "_alpha"})
    add_vox_number(properties, key, std::min(1 - material.opacity, kClearest));
  if (material.scattering > 0) {
    properties.insert(properties.end(), {{"_media_type", "_scatter"}, {"_media", "1"}});
    add_vox_number(properties, "_d", material.scattering / kCloudPerVoxDensity);
    add_vox_number(properties, "_g", material.anisotropy);
  } else {
    add_vox_number(properties, "_d", material.absorption / (is_cloud ? kCloudPerVoxDensity : kGlassPerVoxDensity));
  }
}

std::string_view vox_type_of(const Material& material) {
  const bool is_matte = material.metalness == 0 && material.roughness == 1;
  if (material.opacity < 1) {
    if (material.emission > 0 || material.metalness > 0) return "_blend";
    return is_matte && material.ior == 1 ? "_media" : "_glass";
  }
  const bool is_plain = is_matte && material.ior == Material{}.ior;
  if (material.emission > 0) return is_plain ? "_emit" : "_blend";
  return is_plain ? "_diffuse" : "_metal";
}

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
  const auto value = [&](std::string_view key, float absent) { return vox_value(properties, key, absent); };

  // The editor keeps the sliders of every type that a material has had, so only those of its current type count.
  const std::string_view type = properties.find("_type").value_or("_diffuse");
  const bool blend = type == "_blend";
  const bool cloud = type == "_media";
  const float weight = blend ? 0 : value("_weight", cloud ? 0.5f : 0);
  if (blend || type == "_metal" || type == "_glass") {
    material.roughness = value("_rough", material.roughness);
    material.ior = vox_value(properties, "_ri", 1 + vox_value(properties, "_ior", material.ior - 1, 0, 3), 1, 4);
  }
  if (blend || type == "_metal") material.metalness = value("_metal", weight);
  if (blend || type == "_emit")
    material.emission = value("_emit", weight) * std::exp2(vox_value(properties, "_flux", 0, 0, 4));
  if (!blend && !cloud && type != "_glass") return;
  const float clearness = std::min(value("_trans", value("_alpha", weight)), kClearest);
  material.opacity = cloud && clearness == 0 ? 0.5f : 1 - clearness;
  if (cloud) material.ior = 1;
  if (material.opacity < 1) apply_vox_medium(properties, cloud, material);
}

bool has_unkept_vox_properties(const VoxDict& properties) {
  const auto is_set = [&](std::string_view key, double usual) {
    return std::abs(properties.number(key, usual) - usual) > 1e-3;
  };
  const std::string_view type = properties.find("_type").value_or("_diffuse");
  const bool glows = is_set("_ldr", 0) || is_set("_glow", 0);
  const bool is_subsurface = vox_medium_of(properties) == VoxMedium::subsurface;
  if (type == "_diffuse") return false;
  if (type == "_emit") return glows;
  if (type == "_media") return is_subsurface;
  if (type != "_metal" && type != "_glass" && type != "_blend") return true;
  if (type == "_blend" && glows && is_set("_emit", 0)) return true;
  if (type != "_glass" && (is_set("_sp", 1) || is_set("_spec", 0.5) || is_set("_plastic", 0))) return true;
  const double clearness =
      properties.number("_trans", properties.number("_alpha", type == "_glass" ? properties.number("_weight", 0) : 0));
  if (type == "_metal" || clearness == 0) return false;
  return clearness > double{kClearest} + 1e-3 || is_set("_att", 0) || is_subsurface;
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
  const std::string_view type = vox_type_of(material);
  if (type == "_diffuse") return {};
  VoxProperties properties{{"_type", std::string(type)}};
  if (material.emission > 0) {
    const float flux = std::clamp(std::ceil(std::log2(material.emission)), 0.0f, 4.0f);
    add_vox_number(properties, "_emit", std::min(material.emission / std::exp2(flux), 1.0f));
    add_vox_number(properties, "_flux", flux);
  }
  if (type == "_emit") return properties;
  if (type != "_media") {
    add_vox_number(properties, "_rough", material.roughness);
    add_vox_number(properties, "_ior", material.ior - 1);
    add_vox_number(properties, "_ri", material.ior);
  }
  if (type == "_metal" || type == "_blend") add_vox_number(properties, "_metal", material.metalness);
  if (material.opacity < 1) add_vox_medium(material, type == "_media", properties);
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
