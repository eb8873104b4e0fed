#pragma once

#include <glm/mat3x3.hpp>
#include <glm/vec2.hpp>

#include "cairn/pick.hpp"

namespace cairn::editor {

using Point = glm::dvec2;  ///< In pixels, from the window's top left corner.

/// The editor's camera, which never rolls.
class Navigator {
 public:
  Camera camera() const;
  void set(const Camera& camera);

  Vec3d eye() const { return eye_; }
  Vec3d ahead() const { return axes()[2]; }
  Vec3d up() const { return -axes()[1]; }
  bool is_parallel() const { return height_.has_value(); }

  Ray ray(Point point) const;

  /// Returns the angle that one pixel spans in the middle of the view, or in an orthographic view its width.
  double pixel() const;

  /// Returns the width of a pixel at that depth.
  double pixel_at(double depth) const { return height_ ? pixel() : pixel() * depth; }

  /// Transforms a position to view space: right, down and ahead.
  Vec3d in_view(Vec3d position) const { return (position - eye_) * axes(); }

  /// Projects a result of `in_view`, which must be ahead of the eye, to pixels.
  Point to_pixels(Vec3d seen) const { return Point(seen) / pixel_at(seen.z) + middle(); }
  Point middle() const { return Point(size.width, size.height) / 2.0; }

  /// Returns the horizontal axis that is nearest to the view's direction.
  Vec3i heading() const;

  /// Changes the projection. What lies at the depth of `focus` keeps its size and its place on the screen.
  void set_parallel(bool parallel, Vec3d focus);

  /// Looks at `focus` orthographically, from that side. If the view was in perspective, an orbit makes it so again.
  void look_from(Face side, Vec3d focus);

  /// Moves an orthographic camera back along its axis, which changes only what lies behind it.
  void back_away(double distance);

  /// Turns the camera about its eye, in perspective.
  void look(Point drag);

  /// `pivot` stays at the same place on the screen.
  void orbit(Vec3d pivot, Point drag);

  /// `grip` follows the pointer.
  void pan(Vec3d grip, Point drag);

  /// Each step moves a fraction of the way to `goal`, or away from it if negative.
  void zoom(Vec3d goal, double steps);

  /// `way` is to the right, straight up, and ahead. It leaves the view in perspective.
  void fly(Vec3d way);

  void move_to(Vec3d eye);

  Size size{1280, 720};

 private:
  /// Returns the camera's basis: right, down and ahead.
  glm::dmat3 axes() const;

  /// The height of a perspective view at a depth of 1.
  double spread() const;

  Vec3d eye_{0, 0, 0};
  double yaw_ = 0;  // Radians clockwise from -Z, seen from above.
  double pitch_ = 0;
  double fov_degrees_ = 60;

  // These are for an orthographic view.
  std::optional<double> height_;
  double depth_ = 1;  // That of what is being looked at.
  bool lasts_until_orbit_ = false;
};

}  // namespace cairn::editor
