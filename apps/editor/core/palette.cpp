#include "core/palette.hpp"

#include <array>
#include <glm/common.hpp>
#include <utility>

#include "work/aim.hpp"

namespace cairn::editor {
namespace {

Color blend_toward(Color color, double level, double share) {
  const Vec3d mixed = glm::round(glm::mix(Vec3d(color.r, color.g, color.b), Vec3d(level), share));
  return {static_cast<std::uint8_t>(mixed.x), static_cast<std::uint8_t>(mixed.y), static_cast<std::uint8_t>(mixed.z)};
}

/// It has rows of twelve: four shades of each hue, the greys, and lamps, glass and metals.
std::vector<Material> general_palette() {
  constexpr std::array<Color, 12> kHues{{{217, 72, 59},
                                         {240, 154, 54},
                                         {244, 216, 75},
                                         {160, 198, 70},
                                         {93, 165, 70},
                                         {56, 170, 150},
                                         {70, 180, 220},
                                         {61, 132, 214},
                                         {143, 91, 196},
                                         {222, 104, 164},
                                         {196, 150, 106},
                                         {138, 98, 66}}};
  std::vector<Material> entries;
  for (const auto& [level, share] : {std::pair(255, 0.5), {0, 0.0}, {0, 0.3}, {0, 0.58}}) {
    for (const Color hue : kHues) entries.push_back({.color = blend_toward(hue, level, share)});
  }
  for (int step = 0; step < 12; ++step) entries.push_back({.color = blend_toward({250, 249, 246}, 18, step / 11.0)});
  const auto add = [&](Finish finish, std::initializer_list<Color> colors) {
    for (const Color color : colors) entries.push_back(with_finish({.color = color}, finish));
  };
  add(Finish::glow, {{255, 214, 140}, {255, 250, 240}, {255, 110, 50}, {110, 200, 255}});
  add(Finish::glass, {{235, 245, 250}, {110, 180, 235}, {110, 200, 130}, {235, 170, 80}});
  add(Finish::metal, {{212, 216, 222}, {240, 196, 96}, {214, 134, 96}, {84, 88, 98}});
  return entries;
}

}  // namespace

std::vector<Material> first_palette(const Snapshot& world) {
  std::vector<Material> entries;
  std::array<bool, 256> seen{};
  seen[0] = world.source().format == "vox" || world.source().converted_from == "vox";  // No voxel has this index there.
  for (const Material& material : world.materials()) {
    if (material.palette_index && !std::exchange(seen.at(*material.palette_index), true)) entries.push_back(material);
  }
  return entries.empty() ? general_palette() : entries;
}

Ink ink_of_entry(const Material& entry) {
  return entry == Material{.color = entry.color} ? Ink(entry.color) : Ink(entry);
}

Material entry_of_ink(const Ink& ink) {
  const Material* material = std::get_if<Material>(&ink);
  return material != nullptr && material->block.empty() ? *material : Material{.color = color_of(ink)};
}

Material with_finish(const Material& entry, Finish finish) {
  Material made{.color = entry.color, .palette_index = entry.palette_index, .user_data = entry.user_data};
  if (finish == Finish::glow) made.emission = 8;
  if (finish == Finish::glass) made.opacity = 0.25f;
  if (finish == Finish::metal) {
    made.metalness = 1;
    made.roughness = 0.25f;
  }
  return made;
}

Finish finish_of(const Material& entry) {
  if (entry.emission > 0) return Finish::glow;
  if (entry.opacity < 1) return Finish::glass;
  return entry.metalness > 0 ? Finish::metal : Finish::matte;
}

}  // namespace cairn::editor
