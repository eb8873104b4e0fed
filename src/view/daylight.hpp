#pragma once

#include "cairn/render.hpp"

namespace cairn {

/// Holds what every shading needs to know of a frame's sky.
struct Daylight {
  SkyKind kind = SkyKind::atmosphere;  ///< It is never `automatic`.
  /// These are unit vectors toward the sun and the moon. Either may be below the horizon.
  Vec3d sun{0, 1, 0};
  Vec3d moon{0, -1, 0};
  double sun_strength = 1;  ///< Multiplies the light of both.
};

/// Resolves the defaults of `options.sky`, and places the sun and the moon. The options must be valid.
Daylight daylight_of(const RenderOptions& options, const Source& source);

/// Fails, with a message for users, unless the sky and the ground are valid.
Result<void> check_surroundings(const RenderOptions& options);

}  // namespace cairn
