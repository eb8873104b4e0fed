#pragma once

// The materials that an .mtl file defines.

#include <filesystem>
#include <glm/vec2.hpp>
#include <map>
#include <optional>
#include <string>

#include "cairn/geometry.hpp"

namespace cairn::obj {

/// The comment that starts the .mtl files that Cairn writes.
inline constexpr std::string_view kCairnComment = "Written by Cairn, with colours in linear light";

/// What an exporter means by its colours. The format leaves this open.
struct Conventions {
  /// Identifies the exporter by the comments that start an .obj or .mtl file. Returns nothing if it is not known.
  static std::optional<Conventions> of(std::string_view text);

  bool linear = false;                  ///< Whether `Kd` and `Ke` are in linear light, and not in sRGB.
  bool texture_replaces_color = false;  ///< Otherwise `map_Kd` multiplies `Kd`.
};

/// A `map_` statement.
struct TextureMap {
  std::string name;  ///< Empty if there is no such statement.
  glm::dvec2 scale{1};
  glm::dvec2 offset{0};
  double base = 0;  ///< A texel's value becomes `base + gain * value`.
  double gain = 1;
  char channel = 0;  ///< The letter after `-imfchan`.
  bool clamps = false;
};

struct Definition {
  std::filesystem::path library;  ///< The file that it is in.
  Conventions conventions;
  std::optional<Vec3d> color;
  Vec3d emission{0};
  std::optional<double> opacity;
  double roughness = 1;
  double metalness = 0;
  TextureMap color_map;
  TextureMap alpha_map;
  TextureMap emission_map;
  std::uint64_t other_maps = 0;
  bool filters_light = false;  ///< Set by `Tf`, which some exporters write in place of `d`.
  bool has_unkept_properties = false;
};

/// Adds the materials of an .mtl file to `definitions`, by name. Each starts as a copy of `blank`.
void read_library(std::string_view text, const Definition& blank, std::map<std::string, Definition>& definitions);

}  // namespace cairn::obj
