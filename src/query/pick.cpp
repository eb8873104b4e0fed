#include "cairn/pick.hpp"

#include <glm/geometric.hpp>

#include "base/error.hpp"
#include "query/grid_walk.hpp"
#include "view/ray_generator.hpp"

namespace cairn {

Result<Ray> ray_through(const Camera& camera, Size size, double x, double y) {
  CAIRN_TRY(check_view(camera, size));
  const glm::dmat3 axes = axes_of(camera);
  const Vec3d aside =
      (axes[0] * (x - size.width / 2.0) - axes[1] * (y - size.height / 2.0)) * viewpoint_of(camera, size).pixel_size(1);
  if (camera.projection == Projection::orthographic) return Ray{camera.eye + aside, axes[2]};
  return Ray{camera.eye, glm::normalize(axes[2] + aside)};
}

Result<std::optional<Hit>> pick(const Snapshot& world, const Ray& ray, const PickOptions& options) {
  CAIRN_TRY(Internals::state_for(world, options.tier).tier(options.tier));
  HitDetail unused;
  return walk_grid({.world = world, .tier = options.tier}, ray, options.max_distance, kinds_in(options.passes), unused);
}

}  // namespace cairn
