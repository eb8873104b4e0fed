// A camera orbits its `_focus` at the distance `_radius`. `_angle` is pitch, yaw and roll in degrees. With all three at
// 0 it looks along the file's +Y, which is Cairn's -Z. A negative pitch looks down, and yaw turns anticlockwise as seen
// from above. `_frustum` is half the image's height: at a distance of 1 for a perspective, and otherwise in voxels.

#include "formats/vox/vox_camera.hpp"

#include <fmt/format.h>

#include <cmath>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

namespace cairn {
namespace {

constexpr double kDefaultVoxFov = 45;

Vec3d vector_in(const VoxDict& slot, std::string_view key) {
  const auto values = slot.numbers<double, 3>(key).value_or(std::array<double, 3>{});
  return {values[0], values[1], values[2]};
}

/// The axes of a camera that has no roll.
struct OrbitAxes {
  OrbitAxes(double pitch, double yaw)
      : right(std::cos(yaw), 0, -std::sin(yaw)),
        back(std::cos(pitch) * std::sin(yaw), -std::sin(pitch), std::cos(pitch) * std::cos(yaw)),
        up(glm::cross(back, right)) {}

  Vec3d right;
  Vec3d back;
  Vec3d up;
};

}  // namespace

bool is_empty_vox_camera(const VoxDict& slot) {
  return vector_in(slot, "_focus") == Vec3d(0) && vector_in(slot, "_angle") == Vec3d(0) &&
         slot.number("_radius", 0) <= 1;
}

std::optional<Camera> read_vox_camera(const VoxDict& slot) {
  const std::string_view mode = slot.find("_mode").value_or("pers");
  const bool parallel = mode == "orth" || mode == "iso";
  if (!parallel && mode != "pers" && mode != "free") return std::nullopt;

  const Vec3d angles = glm::radians(vector_in(slot, "_angle"));
  const OrbitAxes axes(angles.x, angles.y);
  const Vec3d focus = vector_in(slot, "_focus");
  const double radius = std::max(slot.number("_radius", 0), 0.0);
  Camera camera{.target = {focus.x, focus.z, -focus.y},
                .up = std::cos(angles.z) * axes.up - std::sin(angles.z) * axes.right,
                .projection = parallel ? Projection::orthographic : Projection::perspective};
  camera.eye = camera.target + radius * axes.back;
  if (radius < 1e-3) camera.target -= axes.back;

  // `_fov` is rounded to whole degrees. `_frustum` gives the rest, unless it holds a height.
  const double frustum = slot.number("_frustum", 0);
  const double exact = glm::degrees(2 * std::atan(frustum));
  const double rounded = slot.number("_fov", parallel || frustum <= 0 ? kDefaultVoxFov : exact);
  const bool frustum_is_angle = std::abs(exact - rounded) < (parallel ? 1e-3 : 1);
  camera.fov_degrees = frustum_is_angle ? exact : rounded;
  camera.height = parallel && frustum > 0 && !frustum_is_angle
                      ? 2 * frustum
                      : 2 * glm::distance(camera.eye, camera.target) * std::tan(glm::radians(camera.fov_degrees) / 2);

  // These fail for numbers that are not finite, too.
  constexpr double kReach = std::numeric_limits<int>::max();
  const bool in_reach = glm::length(camera.eye) + radius < kReach && glm::length(camera.up) > 0;
  const bool has_projection = camera.fov_degrees > 0 && camera.fov_degrees < 180 && camera.height < kReach;
  return in_reach && has_projection ? std::optional(camera) : std::nullopt;
}

VoxProperties vox_properties_of(const Camera& camera) {
  const double radius = glm::distance(camera.eye, camera.target);
  const Vec3d back = radius > 0 ? (camera.eye - camera.target) / radius : Vec3d(0, 0, 1);
  const double pitch = -std::asin(std::clamp(back.y, -1.0, 1.0));
  const double yaw = std::atan2(back.x, back.z);
  const OrbitAxes axes(pitch, yaw);
  const Vec3d up = glm::length(glm::cross(camera.up, back)) > 1e-9 ? camera.up : Vec3d(0, 0, -1);
  const double roll = std::atan2(-glm::dot(up, axes.right), glm::dot(up, axes.up));

  const auto text = [](double value) { return fmt::format("{:.6f}", value + 0.0); };
  const auto three = [&](double a, double b, double c) { return text(a) + ' ' + text(b) + ' ' + text(c); };
  const auto turn = [](double angle) { return glm::degrees(angle) + (angle < -1e-9 ? 360 : 0); };
  const bool parallel = camera.projection == Projection::orthographic;
  return {{"_mode", parallel ? "orth" : "pers"},
          {"_focus", three(camera.target.x, -camera.target.z, camera.target.y)},
          {"_angle", three(glm::degrees(pitch), turn(yaw), turn(roll))},
          {"_radius", text(radius)},
          {"_frustum", text(parallel ? camera.height / 2 : std::tan(glm::radians(camera.fov_degrees) / 2))},
          {"_fov", std::to_string(std::clamp(std::lround(camera.fov_degrees), 1L, 179L))}};
}

}  // namespace cairn
