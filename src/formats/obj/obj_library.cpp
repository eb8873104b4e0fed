#include "formats/obj/obj_library.hpp"

#include "base/text.hpp"
#include "formats/obj/obj_text.hpp"

namespace cairn::obj {
namespace {

/// Reads up to three numbers over the defaults that `values` holds. The last word is left, since it is a file's name.
Vec3d option_numbers(Words& words, int most, Vec3d values) {
  for (int i = 0; i < most; ++i) {
    Words ahead = words;
    const std::optional<double> value = ahead.number();
    if (!value || ahead.name().empty()) break;
    values[i] = *value;
    words = ahead;
  }
  return values;
}

/// Reads the values of one option. Returns false if `option` is not one, and so starts the file's name.
bool read_map_option(std::string_view option, Words& words, TextureMap& map, Definition& material) {
  constexpr auto kWithoutEffect = std::to_array<std::string_view>(
      {"-blendu", "-blendv", "-bm", "-boost", "-cc", "-colorspace", "-texres", "-type"});
  if (option == "-s") {
    map.scale = option_numbers(words, 3, Vec3d(1));
  } else if (option == "-o") {
    map.offset = option_numbers(words, 3, Vec3d(0));
  } else if (option == "-t") {
    if (option_numbers(words, 3, Vec3d(0)) != Vec3d(0)) material.has_unkept_properties = true;
  } else if (option == "-mm") {
    const Vec3d range = option_numbers(words, 2, {0, 1, 0});
    map.base = range.x;
    map.gain = range.y;
  } else if (option == "-clamp") {
    map.clamps = lower_case(std::string(words.next())) == "on";
  } else if (option == "-imfchan") {
    map.channel = lower_case(std::string(words.next()))[0];
  } else if (std::ranges::count(kWithoutEffect, option) != 0) {
    words.next();
  } else {
    return false;
  }
  return true;
}

TextureMap read_map(Words words, Definition& material) {
  TextureMap map;
  for (Words ahead = words; read_map_option(lower_case(std::string(ahead.next())), ahead, map, material);)
    words = ahead;
  map.name = words.name();
  return map;
}

/// Returns false if `key` names no map.
bool read_map_statement(const std::string& key, Words words, Definition& material) {
  if (!key.starts_with("map_") && key != "bump" && key != "norm" && key != "disp" && key != "decal" && key != "refl")
    return false;
  TextureMap map = read_map(words, material);
  if (key == "map_kd") {
    material.color_map = std::move(map);
  } else if (key == "map_d") {
    material.alpha_map = std::move(map);
  } else if (key == "map_ke") {
    material.emission_map = std::move(map);
  } else if (!map.name.empty() && key != "map_ka") {
    ++material.other_maps;
  }
  return true;
}

void read_value_statement(const std::string& key, Words words, Definition& material) {
  // Every exporter writes Phong's terms, whether or not the artist set them, and they do not change a surface's colour.
  constexpr auto kShadingHints =
      std::to_array<std::string_view>({"", "ka", "ks", "ns", "ni", "illum", "sharpness", "pcr", "anisor"});
  if (std::ranges::count(kShadingHints, key) != 0) return;
  const std::optional<double> number = words.number();
  if (!number) {
    material.has_unkept_properties = true;
    return;
  }
  const double first = *number;
  const Vec3d color{first, words.number().value_or(first), words.number().value_or(first)};
  if (key == "kd") {
    material.color = color;
  } else if (key == "ke") {
    material.emission = color;
  } else if (key == "d") {
    material.opacity = first;
  } else if (key == "tr") {
    // Programs disagree on which way Tr runs, and nobody means a material to be invisible.
    if (!material.opacity && first < 1) material.opacity = 1 - first;
  } else if (key == "tf" || key == "kt") {
    // Exporters write either white or black for an opaque material.
    material.filters_light = color != Vec3d(1) && color != Vec3d(0);
  } else if (key == "pr") {
    material.roughness = first;
  } else if (key == "pm") {
    material.metalness = first;
  } else if (first != 0) {
    material.has_unkept_properties = true;
  }
}

}  // namespace

std::optional<Conventions> Conventions::of(std::string_view text) {
  constexpr std::size_t kHeaderBytes = 1024;
  for (Statements statements(text.substr(0, kHeaderBytes)); !statements.done();) {
    const std::string_view line = statements.next().name();
    if (line.empty()) continue;
    if (!line.starts_with('#')) break;
    const std::string_view comment = line.substr(std::min(line.find_first_not_of("# \t"), line.size()));
    if (comment.starts_with("Blender")) return Conventions{.linear = true, .texture_replaces_color = true};
    if (comment.starts_with(kCairnComment)) return Conventions{.linear = true};
    if (comment.starts_with("3ds Max") || comment.starts_with("Exported from SketchUp"))
      return Conventions{.texture_replaces_color = true};
  }
  return std::nullopt;
}

void read_library(std::string_view text, const Definition& blank, std::map<std::string, Definition>& definitions) {
  Definition nameless;
  Definition* material = &nameless;
  for (Statements statements(text); !statements.done();) {
    Words words = statements.next();
    const std::string key = lower_case(std::string(words.next()));
    if (key == "newmtl") {
      material = &definitions.insert_or_assign(std::string(words.name()), blank).first->second;
    } else if (!read_map_statement(key, words, *material)) {
      read_value_statement(key, words, *material);
    }
  }
}

}  // namespace cairn::obj
