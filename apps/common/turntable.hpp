#pragma once

#include <cmath>
#include <numbers>

#include "cairn/camera.hpp"

namespace cairn::cli {

/// Returns `camera`, carried round the vertical through its target by that share of a whole turn.
inline Camera turned_camera(Camera camera, double turns) {
  const double angle = 2 * std::numbers::pi * turns;
  const auto turn = [&](Vec3d v) {
    return Vec3d(v.x * std::cos(angle) + v.z * std::sin(angle), v.y, v.z * std::cos(angle) - v.x * std::sin(angle));
  };
  const Vec3d arm = camera.eye - camera.target;
  // When the camera looks straight down, only its up vector can show the turn.
  if (arm.x == 0 && arm.z == 0) camera.up = {0, 0, -1};
  camera.eye = camera.target + turn(arm);
  camera.up = turn(camera.up);
  return camera;
}

}  // namespace cairn::cli
