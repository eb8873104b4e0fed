#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include "cairn/render.hpp"
#include "trace/lens.hpp"

namespace cairn {

Camera named_camera(NamedView view) {
  const auto parallel = [](Vec3d from) {
    return Camera{.eye = from, .target = {0, 0, 0}, .projection = Projection::orthographic};
  };
  switch (view) {
    case NamedView::top: return parallel({0, 1, 0});
    case NamedView::front: return parallel({0, 0, 1});
    case NamedView::side: return parallel({1, 0, 0});
    case NamedView::isometric: return parallel({1, 1, 1});
    case NamedView::overview: break;
  }
  return {.eye = {0.55, 0.6, 0.85}, .target = {0, 0, 0}, .fov_degrees = 36};
}

Camera frame_box(const Camera& camera, const Box& box, Size size) {
  if (box.empty() || !check_view(camera, size)) return camera;
  constexpr double kFilled = 0.94;
  const Extent extent = Extent::of(box);
  const Vec3d centre = (extent.low + extent.high) / 2.0;
  const glm::dmat3 axes = axes_of(camera);
  const double aspect = static_cast<double>(size.width) / size.height;
  const bool parallel = camera.projection == Projection::orthographic;

  // Each side of the view is pushed in until it touches the box. Opposite sides then meet at the eye, if that is far
  // enough back for the other two, and the box is in the middle either way.
  const double slope = parallel ? 0 : std::tan(glm::radians(camera.fov_degrees) / 2) * kFilled;
  Vec3d eye(0, 0, extent.depth_range(centre, axes[2]).first - 1);
  glm::dvec2 span{};
  for (int axis = 0; axis < 2; ++axis) {
    const double own_slope = axis == 0 ? slope * aspect : slope;
    const double high = extent.depth_range(centre, axes[axis] - own_slope * axes[2]).second;
    const double low = extent.depth_range(centre, axes[axis] + own_slope * axes[2]).first;
    span[axis] = high - low;
    eye[axis] = (high + low) / 2;
    if (!parallel) eye.z = std::min(eye.z, -span[axis] / (2 * own_slope));
  }

  Camera framed = camera;
  framed.eye = centre + axes * eye;
  framed.target = framed.eye - eye.z * axes[2];
  if (parallel) framed.height = std::max(span.y, span.x / aspect) / kFilled;
  return framed;
}

}  // namespace cairn
