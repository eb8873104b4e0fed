#pragma once

#include <glm/mat3x3.hpp>
#include <glm/vec2.hpp>

#include "cairn/pick.hpp"

namespace cairn::editor {

using Point = glm::dvec2;  ///< In pixels, from the window's top left corner.

/// The editor's camera, which is always in perspective and never rolls.
class Navigator {
 public:
  Camera camera() const;
  void set(const Camera& camera);

  Ray ray(Point point) const;

  /// Returns the angle that one pixel spans, in the middle of the view.
  double pixel() const;

  /// Transforms a position to view space: right, down and ahead.
  Vec3d in_view(Vec3d position) const { return (position - eye_) * axes(); }

  /// Projects a result of `in_view`, which must be ahead of the eye, to pixels.
  Point to_pixels(Vec3d seen) const { return Point(seen) / (seen.z * pixel()) + middle(); }
  Point middle() const { return Point(size.width, size.height) / 2.0; }

  /// Returns the horizontal axis that is nearest to the view's direction.
  Vec3i heading() const;

  void look(Point drag) { orbit(eye_, drag * 0.6); }

  /// `pivot` stays at the same place on the screen.
  void orbit(Vec3d pivot, Point drag);

  /// `grip` follows the pointer.
  void pan(Vec3d grip, Point drag);

  /// Each step moves a fraction of the way to `goal`, or away from it if negative.
  void zoom(Vec3d goal, double steps);

  /// `way` is to the right, straight up, and ahead.
  void fly(Vec3d way);

  Size size{1280, 720};

 private:
  /// Returns the camera's basis: right, down and ahead.
  glm::dmat3 axes() const;
  void move_to(Vec3d eye);

  Vec3d eye_{0, 0, 0};
  double yaw_ = 0;  // Radians clockwise from -Z, seen from above.
  double pitch_ = 0;
  double fov_degrees_ = 60;
};

}  // namespace cairn::editor
