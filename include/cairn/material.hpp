#pragma once

#include <cstdint>
#include <optional>

namespace cairn {

/// A colour in sRGB. Black is a colour like any other.
struct Color {
  std::uint8_t r = 0;
  std::uint8_t g = 0;
  std::uint8_t b = 0;

  friend constexpr bool operator==(Color, Color) = default;
};

/// What a voxel is made of, where a file says more than a colour.
struct Material {
  Color color;
  float opacity = 1;    ///< From 0, present but never drawn, to 1, opaque.
  float emission = 0;   ///< Light given off, as a multiple of `color`.
  float roughness = 1;  ///< From 0 to 1.
  float metalness = 0;  ///< From 0 to 1.
  /// Its place in the file's palette. Games take meaning from this, so equal colours can be different materials.
  std::optional<std::uint8_t> palette_index;

  friend bool operator==(const Material&, const Material&) = default;
};

}  // namespace cairn
