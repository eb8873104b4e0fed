#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace cairn {

/// A colour in sRGB. Black is a colour like any other.
struct Color {
  std::uint8_t r = 0;
  std::uint8_t g = 0;
  std::uint8_t b = 0;

  friend constexpr bool operator==(Color, Color) = default;
};

/// How much of its cell a material takes.
enum class Form : std::uint8_t {
  cube,    ///< All of it.
  shaped,  ///< Part of it, or all with holes: stairs, fences, leaves. It hides no neighbour. Coarser tiers show a cube.
  slight,  ///< Next to nothing: plants, torches, rails. Coarser tiers leave it out.
};

/// What a voxel is made of, where a file says more than a colour.
struct Material {
  Color color{};
  float opacity = 1;    ///< From 0, present but never drawn, to 1, opaque.
  float emission = 0;   ///< Light given off, as a multiple of `color`.
  float roughness = 1;  ///< From 0 to 1.
  float metalness = 0;  ///< From 0 to 1.
  /// Its place in the file's palette. Games take meaning from this, so equal colours can be different materials.
  std::optional<std::uint8_t> palette_index{};

  /// A Minecraft block's state, as in "minecraft:oak_slab[type=top,waterlogged=false]". Empty for anything else.
  std::string block{};
  Form form = Form::cube;
  /// What the biome multiplies a block's tinted textures by. `color` already includes it.
  Color tint{255, 255, 255};

  friend bool operator==(const Material&, const Material&) = default;
};

}  // namespace cairn
