#include "core/navigator.hpp"

#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

namespace cairn::editor {
namespace {

constexpr double kSteepest = glm::radians(89.5);

}  // namespace

glm::dmat3 Navigator::axes() const {
  const Vec3d ahead(std::sin(yaw_) * std::cos(pitch_), std::sin(pitch_), -std::cos(yaw_) * std::cos(pitch_));
  const Vec3d right(std::cos(yaw_), 0, std::sin(yaw_));
  return {right, glm::cross(ahead, right), ahead};
}

Camera Navigator::camera() const {
  // The target is far enough away that rounding it to three decimals gives the same image.
  constexpr double kTargetDistance = 1000;
  return {.eye = eye_, .target = eye_ + kTargetDistance * axes()[2], .fov_degrees = fov_degrees_};
}

void Navigator::set(const Camera& camera) {
  const Vec3d way = camera.target - camera.eye;
  const double level = std::hypot(way.x, way.z);
  move_to(camera.eye);
  yaw_ = level > 0 ? std::atan2(way.x, -way.z) : 0;
  pitch_ = std::clamp(std::atan2(way.y, level), -kSteepest, kSteepest);
  fov_degrees_ = std::clamp(camera.fov_degrees, 5.0, 140.0);
}

void Navigator::move_to(Vec3d eye) { eye_ = glm::clamp(eye, -0x1p36, 0x1p36); }

double Navigator::pixel() const { return 2 * std::tan(glm::radians(fov_degrees_) / 2) / size.height; }

Ray Navigator::ray(Point point) const {
  return {eye_, glm::normalize(axes() * Vec3d((point - middle()) * pixel(), 1))};
}

Vec3i Navigator::heading() const {
  const Vec3d ahead = axes()[2];
  return std::abs(ahead.x) > std::abs(ahead.z) ? Vec3i(glm::sign(ahead.x), 0, 0) : Vec3i(0, 0, glm::sign(ahead.z));
}

void Navigator::orbit(Vec3d pivot, Point drag) {
  constexpr double kTurnPerHeight = 3.6;
  const Vec3d seen = in_view(pivot);
  yaw_ += drag.x * kTurnPerHeight / size.height;
  pitch_ = std::clamp(pitch_ - drag.y * kTurnPerHeight / size.height, -kSteepest, kSteepest);
  move_to(pivot - axes() * seen);
}

void Navigator::pan(Vec3d grip, Point drag) { move_to(eye_ - axes() * Vec3d(drag * pixel() * in_view(grip).z, 0)); }

void Navigator::zoom(Vec3d goal, double steps) {
  constexpr double kKept = 0.82;
  constexpr double kNearest = 1.5;
  const double distance = glm::distance(eye_, goal);
  if (distance == 0) return;
  // Backing away from a wall must not start at a crawl.
  const double wanted = steps > 0 ? std::max(distance * std::pow(kKept, steps), std::min(distance, kNearest))
                                  : distance + std::max(distance, 4.0) * (std::pow(kKept, steps) - 1);
  move_to(goal + (eye_ - goal) * (wanted / distance));
}

void Navigator::fly(Vec3d way) { move_to(eye_ + way.x * axes()[0] + Vec3d(0, way.y, 0) + way.z * axes()[2]); }

}  // namespace cairn::editor
