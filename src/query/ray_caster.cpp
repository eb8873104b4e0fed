#include <glm/common.hpp>

#include "base/error.hpp"
#include "lod/cut.hpp"
#include "query/ray_stream.hpp"

namespace cairn {

struct RayCaster::State {
  DistanceField distances;
};

RayCaster::RayCaster() : state_(std::make_unique<State>()) {}
RayCaster::RayCaster(RayCaster&&) noexcept = default;
RayCaster& RayCaster::operator=(RayCaster&&) noexcept = default;
RayCaster::~RayCaster() = default;

Result<void> RayCaster::cast(const Snapshot& world, std::span<const Ray> rays, std::span<std::optional<Hit>> hits,
                             const PickOptions& options) {
  CAIRN_ASSIGN(const Index* index, Internals::state(world).tier(options.tier));
  if (rays.size() != hits.size()) {
    return fail(ErrorCode::invalid_argument, "{} rays need as many hits, not {}", rays.size(), hits.size());
  }
  const Box& bounds = index->bounds();
  if (rays.empty() || bounds.empty() || !within_reach(rays[0].origin)) {
    for (std::size_t i = 0; i < rays.size(); ++i) {
      CAIRN_ASSIGN(hits[i], pick(world, rays[i], options));
    }
    return {};
  }
  const Vec3d near = rays[0].origin / std::ldexp(1.0, options.tier);
  state_->distances.use(world, options.tier, glm::clamp(near, Vec3d(bounds.min), Vec3d(bounds.max)));
  return cast_in_streams(world, state_->distances, rays, hits, options);
}

}  // namespace cairn
