#include "query/scene_cast.hpp"

#include <hwy/cache_control.h>

#include <algorithm>
#include <glm/geometric.hpp>
#include <numeric>

#include "base/error.hpp"
#include "query/grid_walk.hpp"

namespace cairn {

Result<SceneHit> walk_scene(const QueryScene& scene, const Ray& ray, double max_distance, Kinds passed, Search search) {
  SceneHit found;
  double limit = max_distance;
  const auto walk = [&](const Grid& grid, const Instance* instance) -> Result<void> {
    const Ray own = instance != nullptr ? instance->to_model(ray) : ray;
    const double scale = instance != nullptr ? instance->placement.scale : 1;
    if (!is_valid_origin(own.origin)) return {};
    HitDetail detail;
    CAIRN_ASSIGN(const std::optional<Hit> hit, walk_grid(grid, own, limit / scale, passed, detail));
    if (!hit || (found.grid != nullptr && hit->distance * scale >= limit)) return {};
    found = {&grid, instance, *hit, detail};
    limit = search == Search::any ? -1 : hit->distance * scale;
    return {};
  };
  for (const Grid& grid : std::span(scene.grids).first(scene.world_grids)) CAIRN_TRY(walk(grid, nullptr));
  if (scene.instances.empty()) return found;

  BvhTraversal traversal;
  traversal.start(scene.bvh, {&ray, 1});
  std::vector<BoxVisit> visits;
  const auto next_instance = [&]() -> const Instance* {
    find_next_boxes(scene.bvh, traversal, std::array{0u}, {&limit, 1}, visits);
    return visits.empty() ? nullptr : &scene.instances[visits.front().box];
  };
  while (const Instance* instance = next_instance()) CAIRN_TRY(walk(scene.grids[instance->grid], instance));
  return found;
}

Result<void> SceneCaster::cast(std::span<const Ray> rays, const RayOptions& options, Search search) {
  CAIRN_TRY(start(rays, options, search));
  CAIRN_TRY(cast_at_world());
  return cast_at_objects();
}

Result<void> SceneCaster::cast_past_world(std::span<const Ray> rays, const RayOptions& options) {
  CAIRN_TRY(start(rays, options, Search::nearest));
  return cast_at_objects();
}

DistanceField& SceneCaster::field(std::uint32_t grid, Kinds passed) {
  return fields_.try_emplace(std::uint64_t{grid} << 32 | passed, scene_.grids[grid], passed, cache_).first->second;
}

Result<void> SceneCaster::start(std::span<const Ray> rays, const RayOptions& options, Search search) {
  constexpr std::size_t kRaysAhead = 48;
  passed_ = kinds_in(options.passes);
  search_ = search;
  rays_.resize(rays.size());
  limits_.resize(rays.size());
  found_.resize(rays.size());
  for (std::size_t i = 0; i < rays.size(); ++i) {
    hwy::Prefetch(&rays[std::min(i + kRaysAhead, rays.size() - 1)]);
    if (!is_valid(rays[i])) return check_ray(rays[i]);
    rays_[i] = {rays[i].origin, glm::normalize(rays[i].direction)};
    limits_[i] = limit_of_ray(options, i);
    found_[i].grid = nullptr;
  }
  return {};
}

Result<void> SceneCaster::cast_at_grid(std::uint32_t grid, std::span<const Ray> rays, std::span<const double> limits) {
  return cast_in_streams(field(grid, passed_),
                         {.rays = rays,
                          .limits = limits,
                          .hits = std::span(hits_).first(rays.size()),
                          .details = std::span(details_).first(search_ == Search::any ? 0 : rays.size())});
}

void SceneCaster::keep_if_nearer(std::uint32_t ray, std::size_t result, const Grid& grid, const Instance* instance) {
  const std::optional<Hit>& hit = hits_[result];
  if (!hit) return;
  const double distance = hit->distance * (instance != nullptr ? instance->placement.scale : 1);
  if (found_[ray].grid != nullptr && distance >= limits_[ray]) return;
  found_[ray] = {&grid, instance, *hit, details_[result]};
  limits_[ray] = search_ == Search::any ? -1 : distance;
}

Result<void> SceneCaster::cast_at_world() {
  for (std::uint32_t grid = 0; grid < scene_.world_grids; ++grid) {
    CAIRN_TRY(cast_at_grid(grid, rays_, limits_));
    for (std::uint32_t ray = 0; ray < rays_.size(); ++ray) keep_if_nearer(ray, ray, scene_.grids[grid], nullptr);
  }
  return {};
}

Result<void> SceneCaster::cast_at_objects() {
  if (scene_.instances.empty()) return {};
  traversal_.start(scene_.bvh, rays_);
  active_.resize(rays_.size());
  std::iota(active_.begin(), active_.end(), 0u);
  last_visit_.resize(scene_.grids.size(), kNoVisit);
  while (!active_.empty()) {
    queue_visits();
    for (const std::uint32_t grid : visited_grids_) CAIRN_TRY(make_visits(grid));
  }
  return {};
}

void SceneCaster::queue_visits() {
  for (const std::uint32_t grid : visited_grids_) last_visit_[grid] = kNoVisit;
  visited_grids_.clear();
  find_next_boxes(scene_.bvh, traversal_, active_, limits_, visits_);
  active_.resize(visits_.size());
  earlier_visit_.resize(visits_.size());
  for (const BoxVisit visit : visits_) {
    hwy::Prefetch(&scene_.instances[visit.box]);
    hwy::Prefetch(&scene_.instances[visit.box].object);
  }
  for (std::uint32_t i = 0; i < visits_.size(); ++i) {
    const std::uint32_t grid = scene_.instances[visits_[i].box].grid;
    if (last_visit_[grid] == kNoVisit) visited_grids_.push_back(grid);
    earlier_visit_[i] = std::exchange(last_visit_[grid], i);
    active_[i] = visits_[i].ray;
  }
}

Result<void> SceneCaster::make_visits(std::uint32_t grid) {
  std::size_t count = 0;
  for (std::uint32_t i = last_visit_[grid]; i != kNoVisit; i = earlier_visit_[i]) {
    const BoxVisit visit = visits_[i];
    const Instance& instance = scene_.instances[visit.box];
    stream_visits_[count] = visit;
    model_rays_[count] = instance.to_model(rays_[visit.ray]);
    model_limits_[count] = limits_[visit.ray] / instance.placement.scale;
    if (is_valid_origin(model_rays_[count].origin)) ++count;
  }
  CAIRN_TRY(cast_at_grid(grid, std::span(model_rays_).first(count), std::span(model_limits_).first(count)));
  for (std::size_t i = 0; i < count; ++i) {
    keep_if_nearer(stream_visits_[i].ray, i, scene_.grids[grid], &scene_.instances[stream_visits_[i].box]);
  }
  return {};
}

}  // namespace cairn
