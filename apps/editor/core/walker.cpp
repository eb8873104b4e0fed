#include "core/walker.hpp"

#include <cmath>
#include <glm/geometric.hpp>

#include "kit/errors.hpp"
#include "work/aim.hpp"

namespace cairn::editor {
namespace {

constexpr double kEyeMetres = 1.62;

std::string_view bare_name(const Material* material) {
  return material != nullptr ? std::string_view(material->block).substr(0, material->block.find('[')) : "";
}

bool is_climbable(const Material* material) {
  const std::string_view name = bare_name(material);
  return name.ends_with(":ladder") || name.ends_with(":scaffolding");
}

/// What is climbed counts as a fluid, in which the character chooses its vertical speed.
std::optional<Solidity> solidity_for_walking(const Material& material) {
  const std::string_view name = bare_name(&material);
  if (name.ends_with("_door") || name.ends_with("_fence_gate")) return Solidity::passable;
  return is_climbable(&material) ? std::optional(Solidity::fluid) : std::nullopt;
}

}  // namespace

Walker::Walker(const Scene& scene, double height, std::optional<int> floor)
    : collider_(scene, {.of_material = solidity_for_walking}),
      metre_(height / Character{}.height),
      floor_(floor),
      lowest_(std::min(bounds_of(scene.world()).min.y, floor.value_or(0)) - 40 * metre_) {
  body_.width *= metre_;
  body_.height *= metre_;
  body_.step_height *= metre_;
  body_.snap_distance = 0.55 * metre_;
}

Result<std::optional<Vec3d>> Walker::ground_below(Vec3d feet, double reach) {
  constexpr int kMostRises = 512;
  Character trial = body_;
  trial.position = feet;
  for (int rise = 0; rise < kMostRises; ++rise) {
    CAIRN_ASSIGN(const std::optional<Contact> inside, collider_.overlap(trial.box()));
    if (!inside) break;
    trial.position.y += std::max(metre_, 1.0) / 2;
  }
  CAIRN_ASSIGN(const std::optional<SweepHit> hit, collider_.sweep(trial.box(), {0, -reach, 0}));
  if (hit) return trial.position - Vec3d(0, reach * hit->fraction, 0);
  if (floor_ && trial.position.y - reach <= *floor_) return Vec3d(feet.x, *floor_, feet.z);
  return std::nullopt;
}

Result<void> Walker::land(Navigator& navigator, std::optional<Vec3d> seen) {
  constexpr double kFarthestDrop = 8192;
  navigator.look({});
  const Vec3d feet = navigator.eye() - Vec3d(0, kEyeMetres * metre_, 0);
  const Vec3d level = glm::normalize(navigator.ahead() * Vec3d(1, 0, 1));
  CAIRN_ASSIGN(std::optional<Vec3d> ground, ground_below(feet, 4 * metre_));
  const bool stays = ground.has_value();
  if (!ground && seen) {
    CAIRN_ASSIGN(ground, ground_below(*seen - metre_ * level, kFarthestDrop));
  }
  if (!ground) {
    CAIRN_ASSIGN(ground, ground_below(seen.value_or(feet), kFarthestDrop));
  }
  if (!ground) return failure(ErrorCode::invalid_argument, "There is no ground here to walk on. Look at some first");
  body_.position = footing_ = *ground;
  body_.velocity = Vec3d(0);
  is_at_rest_ = false;
  const Vec3d eye = *ground + Vec3d(0, kEyeMetres * metre_, 0);
  stays ? navigator.move_to(eye) : navigator.set({.eye = eye, .target = eye + level, .fov_degrees = 70});
  eye_ = navigator.eye();
  return {};
}

Steering Walker::steering(const Navigator& navigator, const Wish& wish) const {
  const Vec3d ahead = glm::normalize(navigator.ahead() * Vec3d(1, 0, 1));
  const Vec3d way = wish.way.x * Vec3d(-ahead.z, 0, ahead.x) + wish.way.y * ahead;
  const double speed = (wish.runs ? 9 : 4.3) * metre_;
  Steering steering{.velocity = way == Vec3d(0) ? way : speed * glm::normalize(way), .jump = wish.jumps};
  steering.gravity *= metre_;
  steering.jump_speed *= metre_;
  steering.swim_speed *= metre_;
  if (is_climbable(body_.fluid.material)) {
    steering.velocity.y = (body_.hit_wall && way != Vec3d(0) ? 3 : -2) * metre_;
    steering.buoyancy = 1 / std::max(body_.fluid.fraction, 0.1);
    steering.fluid_drag *= 3;
  } else {
    steering.velocity.y = wish.way.y * navigator.ahead().y * speed;
  }
  return steering;
}

Result<void> Walker::advance(Navigator& navigator, const Wish& wish, double seconds) {
  constexpr double kLongestStep = 0.02;
  constexpr double kStepEasing = 14;
  const auto steps = static_cast<int>(std::ceil(seconds / kLongestStep));
  for (int step = 0; step < steps; ++step) {
    const Character before = body_;
    const Steering wanted = steering(navigator, wish);
    if (floor_ && body_.position.y <= *floor_ && wish.jumps) body_.velocity.y = wanted.jump_speed;
    CAIRN_TRY(collider_.advance(body_, wanted, seconds / steps));
    if (floor_ && before.position.y >= *floor_ && body_.position.y < *floor_) {
      body_.position.y = *floor_;
      body_.velocity.y = 0;
    }
    if (body_.ground) footing_ = body_.position;
    if (body_.ground && before.ground) step_lag_ += body_.position.y - before.position.y;
    step_lag_ = std::abs(step_lag_) > 0.005 * metre_ ? step_lag_ * std::exp(-kStepEasing * seconds / steps) : 0;
    const double moved = glm::distance(body_.position, before.position) / (seconds / steps);
    is_at_rest_ = step_lag_ == 0 && moved < 1e-3 * metre_ && (body_.velocity.y == 0 || body_.fluid.fraction > 0);
  }
  if (body_.position.y < lowest_) {
    body_.position = footing_;
    body_.velocity = Vec3d(0);
  }
  const Vec3d eye = body_.position + Vec3d(0, kEyeMetres * metre_ - step_lag_, 0);
  // Rounding must not keep the view from coming to rest.
  if (glm::distance(eye, eye_) > 1e-4 * metre_) navigator.move_to(eye);
  eye_ = navigator.eye();
  if (!body_.is_stuck) return {};
  navigator.move_to(eye + Vec3d(0, 0.1 * metre_, 0));
  return land(navigator, std::nullopt);
}

}  // namespace cairn::editor
