#pragma once

// What lights a scene, besides its emissive voxels.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>

#include "cairn/geometry.hpp"
#include "cairn/image.hpp"
#include "cairn/material.hpp"

namespace cairn {

/// A point light, or a spot light if it has a `cone_degrees` below 360. It casts shadows, and cannot itself be seen.
struct Light {
  Vec3d position{};
  Color color{255, 255, 255};
  /// A white surface that faces it from d voxels away has a radiance of `intensity` / d². Sunlight gives about 1.
  double intensity = 25;
  Vec3d direction{0, -1, 0};  ///< Where a spot light points.
  double cone_degrees = 360;  ///< The whole angle of its beam, above 0.
  double softness = 0.2;      ///< The share of that angle over which the beam fades out, from 0 to 1.

  friend bool operator==(const Light&, const Light&) = default;
};

inline constexpr std::size_t kMaxLights = 65536;  ///< In one scene.

enum class SkyKind : std::uint8_t {
  automatic,   ///< `nether` or `end` for a world from that dimension, and otherwise `atmosphere`.
  atmosphere,  ///< The Earth's sky, with a sun by day and a moon and stars by night.
  even,        ///< `Sky::color` in all directions, with no haze.
  map,         ///< `Sky::map`, with no haze.
  nether,      ///< A red haze, and no sun.
  end,         ///< A dim violet void, and no sun.
};

/// The surroundings of a scene.
struct Sky {
  SkyKind kind = SkyKind::automatic;
  /// The time of day, from 0 to 24. It places the sun and the moon, and `RenderOptions::sun` is then not used. The sun
  /// rises at 6 in +X, and sets at 18 in -X.
  std::optional<double> hour{};

  Color color{255, 255, 255};
  /// An equirectangular environment map. Its top row is +Y, and its middle is -Z, with +X to the right of that.
  std::shared_ptr<const Raster<Radiance>> map{};
  double map_degrees = 0;  ///< Turns the map anticlockwise, as seen from above.
  double strength = 1;     ///< Multiplies the sky's light, but not the sun's.

  /// Multiplies the light of the sun or the moon. The default is 1 under an atmosphere, and otherwise 0.
  std::optional<double> sun_strength{};
  Color sun_color{255, 255, 255};  ///< Multiplies it too.
  double sun_degrees = 2.5;        ///< The sun's diameter, up to 90. A wider sun casts softer path-traced shadows.

  friend bool operator==(const Sky&, const Sky&) = default;
};

/// An endless matte floor, which is seen only from above.
struct Ground {
  Color color{168, 166, 160};
  std::optional<double> height{};  ///< By default, the bottom of the scene's lowest voxel.

  friend bool operator==(const Ground&, const Ground&) = default;
};

/// The render settings that an artist saved with a model.
struct StoredLighting {
  Sky sky{};  ///< It has no map.
  Vec3d sun{0, 1, 0};
  double haze = 1;
  double exposure = 0;
  double bloom = 1;
  std::optional<Ground> ground{};
  std::optional<Color> background{};

  friend bool operator==(const StoredLighting&, const StoredLighting&) = default;
};

}  // namespace cairn
