// Casts the rays of `Intersector` at one grid. Highway compiles it for each target and picks one at run time.

#include <cmath>
#include <glm/common.hpp>
#include <memory>

#include "base/error.hpp"
#include "query/grid_walk.hpp"
#include "query/model_hit.hpp"
#include "query/ray_stream.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "query/stream_kernel.cpp"
#include <hwy/foreach_target.h>

#include "query/launch-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cairn::HWY_NAMESPACE {
namespace {

class StreamCaster {
 public:
  StreamCaster(DistanceField& distances, const RayBatch& batch)
      : launcher_(distances.grid().bounds(), distances.grid().cell_size(), batch.max_distance),
        walk_(distances),
        distances_(distances),
        grid_(distances.grid()),
        rays_(batch.rays),
        limits_(batch.limits),
        hits_(batch.hits),
        details_(batch.details),
        max_distance_(batch.max_distance),
        cell_size_(grid_.cell_size()),
        reads_voxels_(!details_.empty() || grid_.shows_looks ||
                      (grid_.tier == 0 && grid_.shapes->has_partial_cells())) {}

  Result<void> run() { return walk_.run(*this, rays_.size()); }

  HWY_INLINE void launch(std::size_t first, RayStream& stream) {
    const std::uint64_t unfit = launcher_.launch(rays_, first, stream);
    set_reach(stream);
    clear(hits_.subspan(first, std::min<std::size_t>(kStreamRays, rays_.size() - first)));
    for (const int lane : SetBits(unfit)) hand_over(first + lane);
  }

  HWY_INLINE std::uint64_t strike(const RayStream& stream, std::uint64_t lanes) {
    if (reads_voxels_) return strike_shapes(stream, lanes);
    for (const int lane : SetBits(lanes)) strike_cube(stream, lane);
    return lanes;
  }

  /// The scalar walk also words the error for an invalid ray.
  HWY_NOINLINE void hand_over(std::size_t ray) {
    HitDetail unused;
    auto hit =
        walk_grid(grid_, rays_[ray], limit_of(ray), distances_.passed(), details_.empty() ? unused : details_[ray]);
    if (hit) hits_[ray] = *hit;
    if (!hit) walk_.fail_with(std::move(hit.error()));
  }

 private:
  /// Assigning to an optional would first read it, and wait for memory.
  static HWY_INLINE void clear(std::span<std::optional<Hit>> hits) {
    prefetch_bytes(hits.data(), static_cast<int>(hits.size_bytes()), static_cast<int>(2 * hits.size_bytes()));
    for (std::optional<Hit>& hit : hits) std::construct_at(&hit);
  }

  HWY_INLINE double limit_of(std::size_t ray) const { return limits_.empty() ? max_distance_ : limits_[ray]; }

  /// The reach is a little long, so that rounding loses no hit. `strike_cube` applies the exact limit.
  HWY_INLINE void set_reach(RayStream& stream) const {
    const double per_cell = 1 / cell_size_;
    const auto reach = [](double cells) HWY_ATTR {
      return std::min(kFarthest, static_cast<float>(std::min(1e9, cells)) * 1.0001f + 0.001f);
    };
    if (limits_.empty()) {
      stream.reach.fill(reach(max_distance_ * per_cell));
      return;
    }
    for (const int lane : SetBits(stream.busy)) {
      stream.reach[lane] = reach(limits_[stream.ray[lane]] * per_cell - stream.skipped[lane]);
    }
  }

  HWY_INLINE double distance_of(const RayStream& stream, int lane) const {
    return (stream.skipped[lane] + static_cast<double>(stream.travelled[lane])) * cell_size_;
  }

  /// `hit` is filled in place, as copying a whole one would wait for the stores of its parts.
  HWY_INLINE void describe_entry(const RayStream& stream, int lane, Hit& hit) const {
    hit.cell = stream.cell_of(lane);
    hit.distance = distance_of(stream, lane);
    hit.face = stream.face_of(lane);
  }

  /// Ends a ray on the cube that it has entered.
  HWY_INLINE void strike_cube(const RayStream& stream, int lane) {
    if (distance_of(stream, lane) <= limit_of(stream.ray[lane]))
      describe_entry(stream, lane, hits_[stream.ray[lane]].emplace());
  }

  /// Returns those of `lanes` whose rays end. The others have missed the block model or the fluid in their cell.
  HWY_INLINE std::uint64_t strike_shapes(const RayStream& stream, std::uint64_t lanes) {
    // In a loop of their own, the cache misses of these reads overlap.
    for (const int lane : SetBits(lanes)) voxel_[lane] = walk_.voxel_of(stream, lane);
    for (const int lane : SetBits(lanes)) {
      const Voxel voxel = voxel_[lane];
      const std::size_t ray = stream.ray[lane];
      if (!details_.empty()) details_[ray] = {.voxel = voxel};
      if (grid_.shows_looks && walk_.chunk_under(lane).has_looks()) {
        if (!strike_with_looks(stream, lane)) lanes &= ~(std::uint64_t{1} << lane);
      } else if (grid_.shapes->stop(voxel, grid_.tier, distances_.passed()) == Stop::cube) {
        strike_cube(stream, lane);
      } else if (!strike_partial(stream, lane, voxel)) {
        lanes &= ~(std::uint64_t{1} << lane);
      }
    }
    return lanes;
  }

  HWY_INLINE bool strike_with_looks(const RayStream& stream, int lane) {
    const std::size_t ray = stream.ray[lane];
    Hit entry;
    describe_entry(stream, lane, entry);
    HitDetail unused;
    hits_[ray] = hit_with_looks(grid_, walk_.chunk_under(lane), entry, rays_[ray], limit_of(ray),
                                details_.empty() ? unused : details_[ray]);
    return hits_[ray].has_value();
  }

  HWY_INLINE bool strike_partial(const RayStream& stream, int lane, Voxel voxel) {
    const std::size_t ray = stream.ray[lane];
    Hit entry;
    describe_entry(stream, lane, entry);
    HitDetail unused;
    const PartialCell cell =
        partial_cell(entry, voxel, *grid_.shapes, voxel, distances_.passed(), &walk_.chunk_under(lane));
    auto met = intersect_cell(grid_, cell, rays_[ray], limit_of(ray), details_.empty() ? unused : details_[ray]);
    if (!met) walk_.fail_with(std::move(met.error()));
    if (!met || !*met) return false;
    hits_[ray] = *met;
    return true;
  }

  Launcher launcher_;
  StreamWalk walk_;
  std::array<Voxel, kStreamRays> voxel_;

  DistanceField& distances_;
  const Grid& grid_;
  std::span<const Ray> rays_;
  std::span<const double> limits_;
  std::span<std::optional<Hit>> hits_;
  std::span<HitDetail> details_;
  double max_distance_;
  double cell_size_;
  bool reads_voxels_;  ///< Otherwise every cell of a record is a cube, and nobody asks which.
};

}  // namespace

Result<void> cast_stream(DistanceField& distances, const RayBatch& batch) {
  return StreamCaster(distances, batch).run();
}

}  // namespace cairn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cairn {

HWY_EXPORT(cast_stream);

Result<void> cast_in_streams(DistanceField& distances, const RayBatch& batch) {
  if (batch.rays.empty()) return {};
  const Box bounds = distances.grid().bounds();
  if (bounds.empty()) {
    std::ranges::fill(batch.hits, std::nullopt);
    for (const Ray& ray : batch.rays) CAIRN_TRY(check_ray(ray));
    return {};
  }
  CAIRN_TRY(check_ray(batch.rays[0]));
  // A batch is refused at once, because its rays would generate much of the world before the first had gone too far.
  for (std::size_t i = 0; i < batch.rays.size() && distances.grid().index().is_endless(); ++i) {
    const double limit = batch.limits.empty() ? batch.max_distance : batch.limits[i];
    CAIRN_TRY(check_ray(batch.rays[i]));
    CAIRN_TRY(check_endless_ray(distances.grid(), batch.rays[i], limit));
  }
  distances.move_window(batch.rays[0].origin);
  Result<void> cast = HWY_DYNAMIC_DISPATCH(cast_stream)(distances, batch);
  distances.release_records();
  return cast;
}

}  // namespace cairn
#endif
