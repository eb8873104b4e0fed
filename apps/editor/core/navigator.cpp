#include "core/navigator.hpp"

#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>
#include <glm/vector_relational.hpp>
#include <numbers>
#include <utility>

namespace cairn::editor {
namespace {

constexpr double kSteepest = glm::radians(89.5);

double usable_height(double height) { return std::clamp(height, 2.0, 0x1p30); }

}  // namespace

glm::dmat3 Navigator::axes() const {
  // A view along an axis must be exact, or it would show slivers of the faces that it sees edge on.
  const auto exact = [](Vec3d way) { return glm::mix(way, Vec3d(0), glm::lessThan(glm::abs(way), Vec3d(1e-12))); };
  const Vec3d ahead(std::sin(yaw_) * std::cos(pitch_), std::sin(pitch_), -std::cos(yaw_) * std::cos(pitch_));
  const Vec3d right(std::cos(yaw_), 0, std::sin(yaw_));
  return {exact(right), exact(glm::cross(ahead, right)), exact(ahead)};
}

Camera Navigator::camera() const {
  // The target is far enough away that rounding it to three decimals gives the same image.
  constexpr double kTargetDistance = 1000;
  Camera made{
      .eye = eye_, .target = eye_ + (height_ ? depth_ : kTargetDistance) * ahead(), .fov_degrees = fov_degrees_};
  if (height_) {
    made.projection = Projection::orthographic;
    made.height = *height_;
  }
  return made;
}

void Navigator::set(const Camera& camera) {
  const Vec3d way = camera.target - camera.eye;
  const double level = std::hypot(way.x, way.z);
  const bool parallel = camera.projection == Projection::orthographic;
  move_to(camera.eye);
  // Along the vertical, the renderer puts -Z at the top of the image.
  const double upright_yaw = way.y > 0 ? std::numbers::pi : 0;
  yaw_ = level > 0 ? std::atan2(way.x, -way.z) : upright_yaw;
  pitch_ = std::atan2(way.y, level);
  if (!parallel) pitch_ = std::clamp(pitch_, -kSteepest, kSteepest);
  fov_degrees_ = std::clamp(camera.fov_degrees, 5.0, 140.0);
  if (!height_) lasts_until_orbit_ = false;
  height_ = parallel ? std::optional(usable_height(camera.height)) : std::nullopt;
  depth_ = std::max(glm::length(way), 1.0);
}

void Navigator::move_to(Vec3d eye) { eye_ = glm::clamp(eye, -0x1p36, 0x1p36); }

double Navigator::spread() const { return 2 * std::tan(glm::radians(fov_degrees_) / 2); }

double Navigator::pixel() const { return height_.value_or(spread()) / size.height; }

Ray Navigator::ray(Point point) const {
  const Point aside = (point - middle()) * pixel();
  if (height_) return {eye_ + axes() * Vec3d(aside, 0), ahead()};
  return {eye_, glm::normalize(axes() * Vec3d(aside, 1))};
}

Vec3i Navigator::heading() const {
  const Vec3d level(std::sin(yaw_), 0, -std::cos(yaw_));
  return std::abs(level.x) > std::abs(level.z) ? Vec3i(glm::sign(level.x), 0, 0) : Vec3i(0, 0, glm::sign(level.z));
}

void Navigator::set_parallel(bool parallel, Vec3d focus) {
  lasts_until_orbit_ = false;
  depth_ = std::max(in_view(focus).z, 1.0);
  if (parallel) {
    height_ = height_.value_or(usable_height(depth_ * spread()));
  } else if (const std::optional<double> height = std::exchange(height_, std::nullopt)) {
    move_to(eye_ + (depth_ - *height / spread()) * ahead());
    pitch_ = std::clamp(pitch_, -kSteepest, kSteepest);
  }
}

void Navigator::look_from(Face side, Vec3d focus) {
  const bool is_passing = !height_ || lasts_until_orbit_;
  set_parallel(true, focus);
  Camera turned = camera();
  turned.eye = focus + depth_ * Vec3d(normal(side));
  turned.target = focus;
  set(turned);
  lasts_until_orbit_ = is_passing;
}

void Navigator::back_away(double distance) {
  move_to(eye_ - distance * ahead());
  depth_ += distance;
}

void Navigator::look(Point drag) {
  if (height_) set_parallel(false, eye_ + depth_ * ahead());
  orbit(eye_, drag * 0.6);
}

void Navigator::orbit(Vec3d pivot, Point drag) {
  constexpr double kTurnPerHeight = 3.6;
  if (drag == Point(0)) return;
  if (height_) set_parallel(!lasts_until_orbit_, pivot);
  const Vec3d seen = in_view(pivot);
  yaw_ += drag.x * kTurnPerHeight / size.height;
  pitch_ = std::clamp(pitch_ - drag.y * kTurnPerHeight / size.height, -kSteepest, kSteepest);
  move_to(pivot - axes() * seen);
}

void Navigator::pan(Vec3d grip, Point drag) { move_to(eye_ - axes() * Vec3d(drag * pixel_at(in_view(grip).z), 0)); }

void Navigator::zoom(Vec3d goal, double steps) {
  constexpr double kKept = 0.82;
  constexpr double kNearest = 1.5;
  if (height_) {
    const double was = *height_;
    const double is = usable_height(was * std::pow(kKept, steps));
    height_ = is;
    move_to(eye_ + axes() * Vec3d(Point(in_view(goal)) * (1 - is / was), 0));
    return;
  }
  const double distance = glm::distance(eye_, goal);
  if (distance == 0) return;
  // Backing away from a wall must not start at a crawl.
  const double wanted = steps > 0 ? std::max(distance * std::pow(kKept, steps), std::min(distance, kNearest))
                                  : distance + std::max(distance, 4.0) * (std::pow(kKept, steps) - 1);
  move_to(goal + (eye_ - goal) * (wanted / distance));
}

void Navigator::fly(Vec3d way) {
  look({});
  move_to(eye_ + way.x * axes()[0] + Vec3d(0, way.y, 0) + way.z * axes()[2]);
}

}  // namespace cairn::editor
