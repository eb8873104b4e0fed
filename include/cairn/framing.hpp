#pragma once

// Cameras that are chosen for a scene. "cairn/render.hpp" has the named views and `frame_all`.

#include "cairn/render.hpp"

namespace cairn {

/// The direction from a camera's target to its eye, in degrees.
struct ViewAngles {
  double azimuth = 0;    ///< 0 is from +Z, the front, and 90 is from +X.
  double elevation = 0;  ///< Above the horizon, from -90 to 90.
};

ViewAngles angles_of(const Camera& camera);

/// Returns a camera that looks from `angles`, with the lens of `NamedView::overview`. Use `frame_all` to position it.
Camera angled_camera(ViewAngles angles);

}  // namespace cairn
