#include "cairn/intersector.hpp"

#include <glm/geometric.hpp>
#include <mutex>

#include "base/error.hpp"
#include "query/grid_walk.hpp"
#include "query/scene_cast.hpp"

namespace cairn {
namespace {

Result<void> check_counts(std::size_t rays, std::size_t results, const char* name, const RayOptions& options) {
  constexpr auto kBad = ErrorCode::invalid_argument;
  if (results != rays) return fail(kBad, "{} rays need as many {}, not {}", rays, name, results);
  const std::size_t limits = options.max_distances.size();
  if (limits != 0 && limits != rays) return fail(kBad, "{} rays need as many max_distances, not {}", rays, limits);
  return {};
}

Ray with_unit_direction(const Ray& ray) { return {ray.origin, glm::normalize(ray.direction)}; }

}  // namespace

struct Intersector::State {
  Result<SceneHit> cast_one(const Ray& ray, const RayOptions& options, Search search) const {
    CAIRN_TRY(check_counts(1, 1, "hits", options));
    CAIRN_TRY(check_ray(ray));
    return walk_scene(scene, with_unit_direction(ray), limit_of_ray(options, 0), kinds_in(options.passes), search);
  }

  /// Calls `take(number of the ray, the ray with a unit direction, SceneHit)` for each ray, until that fails.
  template <typename Take>
  Result<void> cast_all(std::span<const Ray> rays, const RayOptions& options, Search search, const Take& take) {
    std::unique_ptr<SceneCaster> caster = borrow_caster();
    for (std::size_t first = 0; first < rays.size(); first += SceneCaster::kMostRays) {
      const std::size_t count = std::min(SceneCaster::kMostRays, rays.size() - first);
      RayOptions part = options;
      if (!part.max_distances.empty()) part.max_distances = part.max_distances.subspan(first, count);
      CAIRN_TRY(caster->cast(rays.subspan(first, count), part, search));
      for (std::size_t i = 0; i < count; ++i) CAIRN_TRY(take(first + i, caster->ray(i), caster->hit(i)));
    }
    const std::scoped_lock lock(mutex);
    idle_casters.push_back(std::move(caster));
    return {};
  }

  std::unique_ptr<SceneCaster> borrow_caster() {
    const std::scoped_lock lock(mutex);
    if (idle_casters.empty()) return std::make_unique<SceneCaster>(scene, cache);
    std::unique_ptr<SceneCaster> caster = std::move(idle_casters.back());
    idle_casters.pop_back();
    return caster;
  }

  QueryScene scene;
  RecordCache cache;
  std::mutex mutex;
  std::vector<std::unique_ptr<SceneCaster>> idle_casters;
};

Intersector::Intersector() : state_(std::make_unique<State>()) {}
Intersector::Intersector(Intersector&&) noexcept = default;
Intersector& Intersector::operator=(Intersector&&) noexcept = default;
Intersector::~Intersector() = default;

Result<Intersector> Intersector::create(const Scene& scene, const IntersectorOptions& options) {
  Intersector made;
  CAIRN_TRY(made.update(scene, options));
  return made;
}

Result<void> Intersector::update(const Scene& scene, const IntersectorOptions& options) {
  CAIRN_ASSIGN(state_->scene, QueryScene::of(scene, options, state_->scene));
  state_->idle_casters.clear();
  state_->cache.set_memory_cap(state_->scene.memory_cap);
  return {};
}

Result<std::optional<SurfaceHit>> Intersector::intersect(const Ray& ray, const RayOptions& options) const {
  CAIRN_ASSIGN(const SceneHit found, state_->cast_one(ray, options, Search::nearest));
  if (found.grid == nullptr) return std::nullopt;
  SurfaceHit surface;
  CAIRN_TRY(describe_hit(with_unit_direction(ray), found, surface));
  return surface;
}

Result<void> Intersector::intersect(std::span<const Ray> rays, std::span<std::optional<SurfaceHit>> hits,
                                    const RayOptions& options) const {
  CAIRN_TRY(check_counts(rays.size(), hits.size(), "hits", options));
  return state_->cast_all(rays, options, Search::nearest, [&](std::size_t i, const Ray& ray, const SceneHit& found) {
    // Assigning to an optional would first read it, and wait for memory.
    std::construct_at(&hits[i]);
    return found.grid != nullptr ? describe_hit(ray, found, hits[i].emplace()) : Result<void>();
  });
}

Result<bool> Intersector::occluded(const Ray& ray, const RayOptions& options) const {
  CAIRN_ASSIGN(const SceneHit found, state_->cast_one(ray, options, Search::any));
  return found.grid != nullptr;
}

Result<void> Intersector::occluded(std::span<const Ray> rays, std::span<std::uint8_t> flags,
                                   const RayOptions& options) const {
  CAIRN_TRY(check_counts(rays.size(), flags.size(), "flags", options));
  return state_->cast_all(rays, options, Search::any, [&](std::size_t i, const Ray&, const SceneHit& found) {
    flags[i] = found.grid != nullptr ? 1 : 0;
    return Result<void>();
  });
}

Result<std::optional<SurfaceHit>> pick(const Scene& scene, const Ray& ray, const PickOptions& options) {
  CAIRN_ASSIGN(const Intersector intersector, Intersector::create(scene, {.tier = options.tier}));
  return intersector.intersect(ray, {.max_distance = options.max_distance, .passes = options.passes});
}

}  // namespace cairn
