#pragma once

#include "cairn/collision.hpp"
#include "core/navigator.hpp"

namespace cairn::editor {

/// Carries the camera on a character that walks, jumps, swims and climbs ladders. It passes through doors and gates.
class Walker {
 public:
  struct Wish {
    Point way{0, 0};  ///< To the right, and ahead.
    bool jumps = false;
    bool runs = false;
  };

  /// `height` is in voxels, and sets the scale of all else. `floor` is a plane that holds the character up.
  Walker(const Scene& scene, double height, std::optional<int> floor);

  void take(const Scene& scene) {
    collider_.update(scene);
    body_.ground.reset();
    body_.fluid = {};
    is_at_rest_ = false;
  }

  /// Stands the character on the ground below the eye if that is near, or else at `seen`, and moves the camera there.
  /// It fails if there is no ground.
  Result<void> land(Navigator& navigator, std::optional<Vec3d> seen);

  Result<void> advance(Navigator& navigator, const Wish& wish, double seconds);

  /// Whether it would stay where it is, if left alone.
  bool is_at_rest() const { return is_at_rest_; }

  /// Whether something else has moved the camera.
  bool is_parted_from(const Navigator& navigator) const { return navigator.eye() != eye_; }

 private:
  Result<std::optional<Vec3d>> ground_below(Vec3d feet, double reach);
  Steering steering(const Navigator& navigator, const Wish& wish) const;

  Collider collider_;
  Character body_;
  double metre_;  // In voxels.
  std::optional<int> floor_;
  double lowest_;    // Below this it has fallen off the world.
  Vec3d footing_{};  // Where it last stood.
  Vec3d eye_{};
  double step_lag_ = 0;  // How far the eye is still below its place after a step up.
  bool is_at_rest_ = false;
};

}  // namespace cairn::editor
