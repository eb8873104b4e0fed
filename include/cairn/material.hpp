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

/// A material's *form* says how much of its cell it fills.
enum class Form : std::uint8_t {
  cube,    ///< Fills the whole cell.
  shaped,  ///< Fills part of it, or has holes: stairs, fences, leaves. Hides no neighbour. Coarser tiers show a cube.
  slight,  ///< Fills almost nothing: plants, torches, rails. Coarser tiers leave it out.
};

/// Describes a voxel for which a file gives more than a colour.
struct Material {
  Color color{};
  float opacity = 1;    ///< From 0, present but never drawn, to 1, opaque.
  float emission = 0;   ///< Light given off, as a multiple of `color`.
  float roughness = 1;  ///< From 0 to 1.
  float metalness = 0;  ///< From 0 to 1.
  /// The index in the source file's palette. Games give it a meaning, so equal colours can be different materials.
  std::optional<std::uint8_t> palette_index{};

  /// A Minecraft block's state, as in "minecraft:oak_slab[type=top,waterlogged=false]". Empty for anything else.
  std::string block{};
  Form form = Form::cube;
  /// The biome's multiplier for the block's tinted textures. `color` already includes it.
  Color tint{255, 255, 255};

  /// A number of your own, such as a game's block type. Cairn stores it, and materials that differ in it stay apart.
  std::int64_t user_data = 0;

  // Only the path tracer uses the rest. Distances are in voxels.

  /// The index of refraction, from 1 to 4. A translucent voxel of index 1 has no surface, like a cloud.
  float ior = 1.5f;
  /// Light that crosses a distance d of a translucent voxel is multiplied by `color` to the power of `absorption` * d.
  float absorption = 0;
  /// How often light is scattered over a distance of 1 in a translucent voxel. Each time it is multiplied by `color`.
  float scattering = 0;
  float anisotropy = 0;  ///< The mean cosine of that scattering, from -1, backward, to 1, forward.

  friend bool operator==(const Material&, const Material&) = default;
};

}  // namespace cairn
