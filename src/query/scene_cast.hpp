#pragma once

#include <algorithm>
#include <span>
#include <unordered_map>
#include <vector>

#include "query/ray_stream.hpp"
#include "query/surface_hit.hpp"

namespace cairn {

/// Whether a ray must find its nearest hit, or may end at any.
enum class Search : std::uint8_t { nearest, any };

inline double limit_of_ray(const RayOptions& options, std::size_t ray) {
  return options.max_distances.empty() ? options.max_distance
                                       : std::min(options.max_distance, options.max_distances[ray]);
}

/// Casts one ray at a scene with `walk_grid`. The direction must be of length one.
Result<SceneHit> walk_scene(const QueryScene& scene, const Ray& ray, double max_distance, Kinds passed, Search search);

/// One thread's working memory for casting many rays at a scene, as a wavefront. The rays meet the world first. Then,
/// in rounds, each ray takes its next instance from the BVH, and those that reached the same grid form a ray stream.
class SceneCaster {
 public:
  /// So that the working memory stays in the cache.
  static constexpr std::size_t kMostRays = 1024;

  /// Both must outlive it.
  SceneCaster(const QueryScene& scene, RecordCache& cache) : scene_(scene), cache_(cache) {}

  /// Casts up to `kMostRays` rays. `options.max_distances` is for just these.
  Result<void> cast(std::span<const Ray> rays, const RayOptions& options, Search search);

  /// Works like `cast`, but the rays pass through the world.
  Result<void> cast_past_world(std::span<const Ray> rays, const RayOptions& options);

  /// Returns this thread's table for a grid and a filter.
  DistanceField& field(std::uint32_t grid, Kinds passed);

  /// Of the last cast: each ray with a direction of length one, and its hit. `Search::any` finds no details.
  const Ray& ray(std::size_t number) const { return rays_[number]; }
  const SceneHit& hit(std::size_t number) const { return found_[number]; }

 private:
  static constexpr std::uint32_t kNoVisit = ~0u;

  Result<void> start(std::span<const Ray> rays, const RayOptions& options, Search search);

  /// Fills `hits_` and `details_`.
  Result<void> cast_at_grid(std::uint32_t grid, std::span<const Ray> rays, std::span<const double> limits);
  void keep_if_nearer(std::uint32_t ray, std::size_t result, const Grid& grid, const Instance* instance);

  Result<void> cast_at_world();
  Result<void> cast_at_objects();
  void queue_visits();
  Result<void> make_visits(std::uint32_t grid);

  const QueryScene& scene_;
  RecordCache& cache_;
  std::unordered_map<std::uint64_t, DistanceField> fields_;  ///< By grid and filter.
  Kinds passed_ = 0;
  Search search_ = Search::nearest;

  // For each ray.
  std::vector<Ray> rays_;
  std::vector<double> limits_;  ///< Below zero once the ray needs no more hits.
  std::vector<SceneHit> found_;
  BvhTraversal traversal_;

  // For one round.
  std::vector<std::uint32_t> active_;
  std::vector<BoxVisit> visits_;
  std::vector<std::uint32_t> earlier_visit_;  ///< For each visit, the one before it to the same grid.
  std::vector<std::uint32_t> last_visit_;     ///< For each grid.
  std::vector<std::uint32_t> visited_grids_;

  // For one ray stream.
  std::vector<BoxVisit> stream_visits_ = std::vector<BoxVisit>(kMostRays);
  std::vector<Ray> model_rays_ = std::vector<Ray>(kMostRays);
  std::vector<double> model_limits_ = std::vector<double>(kMostRays);
  std::vector<std::optional<Hit>> hits_ = std::vector<std::optional<Hit>>(kMostRays);
  std::vector<HitDetail> details_ = std::vector<HitDetail>(kMostRays);
};

}  // namespace cairn
