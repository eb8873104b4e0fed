#include "query/scene_cast.hpp"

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
    if (!within_reach(own.origin)) return {};
    HitDetail detail;
    CAIRN_ASSIGN(const std::optional<Hit> hit, walk_grid(grid, own, limit / scale, passed, detail));
    if (!hit || (found.grid != nullptr && hit->distance * scale >= limit)) return {};
    found = {&grid, instance, *hit, detail};
    limit = search == Search::any ? -1 : hit->distance * scale;
    return {};
  };
  for (const Grid& grid : std::span(scene.grids).first(scene.world_grids)) CAIRN_TRY(walk(grid, nullptr));
  if (scene.instances.empty()) return found;

  std::vector<BvhCursor::Pending> stack(scene.bvh.stack_size);
  BvhCursor cursor(scene.bvh, ray, stack.data());
  const NextBox next_box = next_box_kernel();
  for (auto box = next_box(scene.bvh, cursor, limit); box != BvhCursor::kDone;
       box = next_box(scene.bvh, cursor, limit)) {
    CAIRN_TRY(walk(scene.grids[scene.instances[box].grid], &scene.instances[box]));
  }
  return found;
}

Result<void> SceneCaster::cast(std::span<const Ray> rays, const RayOptions& options, Search search) {
  passed_ = kinds_in(options.passes);
  search_ = search;
  rays_.resize(rays.size());
  limits_.resize(rays.size());
  found_.resize(rays.size());
  for (std::size_t i = 0; i < rays.size(); ++i) {
    if (!is_valid(rays[i])) return check_ray(rays[i]);
    rays_[i] = {rays[i].origin, glm::normalize(rays[i].direction)};
    limits_[i] = limit_of_ray(options, i);
    found_[i].grid = nullptr;
  }
  CAIRN_TRY(cast_at_world());
  return scene_.instances.empty() ? Result<void>() : cast_at_objects();
}

Result<void> SceneCaster::cast_at_grid(std::uint32_t grid, std::span<const Ray> rays, std::span<const double> limits) {
  DistanceField& field =
      fields_.try_emplace(std::uint64_t{grid} << 32 | passed_, scene_.grids[grid], passed_, cache_).first->second;
  return cast_in_streams(field, {.rays = rays,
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
  stacks_.resize(std::max(stacks_.size(), rays_.size() * scene_.bvh.stack_size));
  cursors_.clear();
  for (std::size_t i = 0; i < rays_.size(); ++i) {
    cursors_.emplace_back(scene_.bvh, rays_[i], &stacks_[i * scene_.bvh.stack_size]);
  }
  active_.resize(rays_.size());
  std::iota(active_.begin(), active_.end(), 0u);
  last_visit_.resize(scene_.grids.size(), kNoVisit);
  const NextBox next_box = next_box_kernel();
  while (!active_.empty()) {
    queue_visits(next_box);
    for (const std::uint32_t grid : visited_grids_) CAIRN_TRY(make_visits(grid));
  }
  return {};
}

void SceneCaster::queue_visits(NextBox next_box) {
  for (const std::uint32_t grid : visited_grids_) last_visit_[grid] = kNoVisit;
  visited_grids_.clear();
  visits_.clear();
  for (const std::uint32_t ray : active_) {
    const std::uint32_t instance = next_box(scene_.bvh, cursors_[ray], limits_[ray]);
    if (instance != BvhCursor::kDone) visits_.push_back({ray, instance, kNoVisit});
  }
  active_.resize(visits_.size());
  for (std::uint32_t i = 0; i < visits_.size(); ++i) {
    const std::uint32_t grid = scene_.instances[visits_[i].instance].grid;
    if (last_visit_[grid] == kNoVisit) visited_grids_.push_back(grid);
    visits_[i].next = std::exchange(last_visit_[grid], i);
    active_[i] = visits_[i].ray;
  }
}

Result<void> SceneCaster::make_visits(std::uint32_t grid) {
  stream_visits_.clear();
  model_rays_.clear();
  model_limits_.clear();
  for (std::uint32_t i = last_visit_[grid]; i != kNoVisit; i = visits_[i].next) {
    const Visit& visit = visits_[i];
    const Instance& instance = scene_.instances[visit.instance];
    const Ray own = instance.to_model(rays_[visit.ray]);
    if (!within_reach(own.origin)) continue;
    stream_visits_.push_back(visit);
    model_rays_.push_back(own);
    model_limits_.push_back(limits_[visit.ray] / instance.placement.scale);
  }
  CAIRN_TRY(cast_at_grid(grid, model_rays_, model_limits_));
  for (std::size_t i = 0; i < stream_visits_.size(); ++i) {
    keep_if_nearer(stream_visits_[i].ray, i, scene_.grids[grid], &scene_.instances[stream_visits_[i].instance]);
  }
  return {};
}

}  // namespace cairn
