// Casts a frame's rays at one grid. Highway compiles it for each target and picks one at run time.

#include <glm/common.hpp>

#include "base/error.hpp"
#include "query/frame_rays.hpp"
#include "query/grid_walk.hpp"
#include "query/model_hit.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "query/frame_rays_kernel.cpp"
#include <hwy/foreach_target.h>

#include "query/stream-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cairn::HWY_NAMESPACE {
namespace {

class FrameCaster {
 public:
  FrameCaster(DistanceField& distances, const FrameRays& rays, std::span<FrameHit> hits)
      : walk_(distances),
        grid_(distances.grid()),
        rays_(rays),
        hits_(hits.data()),
        cell_size_(static_cast<float>(grid_.cell_size())),
        has_partial_cells_(grid_.tier == 0 && grid_.shapes->has_partial_cells()) {
    const Vec3l cell = rays.anchor >> std::int64_t{grid_.tier};
    const Box bounds = grid_.bounds();
    base_ = glm::clamp(cell, Vec3l(bounds.min) - kExact, Vec3l(bounds.max) + kExact);
    shift_ = Vec3d(rays.anchor) / grid_.cell_size() - Vec3d(base_);
    low_ = Vec3l(bounds.min) - base_;
    high_ = Vec3l(bounds.max) - base_ + std::int64_t{1};
  }

  Result<std::size_t> run() {
    CAIRN_TRY(walk_.run(*this, rays_.count));
    return hit_count_;
  }

  HWY_INLINE void launch(std::size_t first, RayStream& stream) {
    const auto count = static_cast<int>(std::min<std::size_t>(kStreamRays, rays_.count - first));
    std::uint64_t reaching = 0;
    std::uint64_t unfit = 0;
    for (int lane = 0; lane < count; lane += kLanes) {
      const auto [reach, fit] = place(first + lane, lane, stream);
      reaching |= std::uint64_t{bits_of(reach)} << lane;
      unfit |= std::uint64_t{bits_of(hn::Not(fit))} << lane;
    }
    for (int lane = 0; lane < kStreamRays; ++lane) stream.ray[lane] = first + lane;
    reaching &= ~std::uint64_t{0} >> (kStreamRays - count);
    stream.busy = reaching & ~unfit;
    for (const int lane : stream.vectors()) stream.busy &= ~(std::uint64_t{stream.mirror(lane)} << lane);
    for (const int lane : SetBits(reaching & unfit)) hand_over(first + lane);
  }

  HWY_INLINE std::uint64_t strike(const RayStream& stream, std::uint64_t lanes) {
    // In a loop of their own, the cache misses of these reads overlap.
    for (const int lane : SetBits(lanes)) voxel_[lane] = walk_.voxel_of(stream, lane);
    for (const int lane : SetBits(lanes)) {
      const std::size_t ray = stream.ray[lane];
      const float distance = (static_cast<float>(stream.skipped[lane]) + stream.travelled[lane]) * cell_size_;
      if (!(distance < rays_.distances[ray])) continue;
      FrameHit& hit = hits_[hit_count_];
      hit.ray = static_cast<std::uint32_t>(ray);
      hit.detail = {.voxel = voxel_[lane]};
      hit.cell = stream.cell_of(lane);
      hit.face = stream.face_of(lane);
      if (!has_partial_cells_ || grid_.shapes->stop(hit.detail.voxel, 0, 0) == Stop::cube) {
        rays_.distances[ray] = distance;
        ++hit_count_;
      } else if (!strike_partial(hit, distance, walk_.chunk_under(lane))) {
        lanes &= ~(std::uint64_t{1} << lane);
      }
    }
    return lanes;
  }

  HWY_NOINLINE void hand_over(std::size_t ray) {
    const Ray wide = rays_.ray(ray);
    if (!is_valid(wide)) return;
    HitDetail detail;
    keep(ray, walk_grid(grid_, wide, static_cast<double>(rays_.distances[ray]), 0, detail), detail);
  }

 private:
  /// Floats hold the cells within this many of the base to a fraction.
  static constexpr std::int64_t kExact = 1 << 21;

  struct Placed {
    Lanes reach;  ///< The rays that get to the grid's bounds.
    Lanes fit;    ///< Those whose cells floats can hold.
  };

  /// Moves a vector of rays on to the bounds, and splits their origins into cells and offsets.
  HWY_INLINE Placed place(std::size_t ray, int lane, RayStream& stream) const {
    const Floats per_cell = splat(1 / cell_size_);
    Triples origin;
    Triples direction;
    Floats enters = splat(0.0f);
    Floats leaves = hn::Min(load(rays_.distances[ray]) * per_cell, splat(1e30f));
    const Floats limit = leaves;
    Floats entered = splat(float{RayStream::kStartsInside});
    for (int axis = 0; axis < 3; ++axis) {
      origin[axis] = load(rays_.origins[axis][ray]) * per_cell + splat(shift_[axis]);
      direction[axis] = load(rays_.directions[axis][ray]);
      const Lanes backward = direction[axis] < splat(0.0f);
      const Floats inverse = splat(1.0f) / hn::Max(hn::Abs(direction[axis]), splat(kLeastComponent));
      const Floats to_low = splat(low_[axis]) - origin[axis];
      const Floats to_high = splat(high_[axis]) - origin[axis];
      const Floats near = hn::IfThenElse(backward, hn::Neg(to_high), to_low) * inverse;
      entered = hn::IfThenElse(near > enters, splat(static_cast<float>(axis)), entered);
      enters = hn::Max(enters, near);
      leaves = hn::Min(leaves, hn::IfThenElse(backward, hn::Neg(to_low), to_high) * inverse);
    }
    Placed placed{enters < leaves, enters < leaves};
    if (hn::AllFalse(kFloats, placed.reach)) return placed;

    for (int axis = 0; axis < 3; ++axis) {
      const Floats at = origin[axis] + enters * direction[axis];
      const Floats cell = hn::Min(hn::Max(hn::Floor(at), splat(low_[axis])), splat(high_[axis] - 1));
      placed.fit = hn::And(placed.fit, hn::Abs(cell) <= splat(float{2 * kExact}));
      // The base may lie past the range of 32 bits, but the sum does not.
      store(hn::ConvertTo(kInts, cell) + splat(static_cast<std::int32_t>(base_[axis])), stream.cell[axis][lane]);
      store(clamp01(at - cell), stream.offset[axis][lane]);
      store(direction[axis], stream.direction[axis][lane]);
    }
    store(hn::ConvertTo(kInts, entered), stream.entered[lane]);
    store(hn::Min(limit - enters, splat(kFarthest)), stream.reach[lane]);
    Aligned<float, kLanes> skipped;
    store(enters, skipped[0]);
    for (int i = 0; i < kLanes; ++i) stream.skipped[lane + i] = static_cast<double>(skipped[i]);
    return placed;
  }

  HWY_NOINLINE bool strike_partial(const FrameHit& hit, float distance, const Chunk& chunk) {
    const Hit entry{hit.cell, hit.face, static_cast<double>(distance)};
    HitDetail detail;
    return keep(hit.ray,
                intersect_cell(grid_, partial_cell(entry, hit.detail.voxel, *grid_.shapes, hit.detail.voxel, 0, &chunk),
                               rays_.ray(hit.ray), static_cast<double>(rays_.distances[hit.ray]), detail),
                detail);
  }

  bool keep(std::size_t ray, const Result<std::optional<Hit>>& found, const HitDetail& detail) {
    if (!found) walk_.fail_with(found.error());
    const std::optional<Hit> hit = found.value_or(std::nullopt);
    if (!hit) return false;
    hits_[hit_count_++] = {static_cast<std::uint32_t>(ray), hit->cell, hit->face, detail};
    rays_.distances[ray] = static_cast<float>(hit->distance);
    return true;
  }

  StreamWalk walk_;
  std::array<Voxel, kStreamRays> voxel_;

  const Grid& grid_;
  FrameRays rays_;
  FrameHit* hits_;
  std::size_t hit_count_ = 0;
  float cell_size_;
  bool has_partial_cells_;

  Vec3l base_{};  ///< The cell that the next three are relative to.
  glm::vec3 shift_{};
  glm::vec3 low_{};
  glm::vec3 high_{};
};

}  // namespace

Result<std::size_t> cast_frame_stream(DistanceField& distances, const FrameRays& rays, std::span<FrameHit> hits) {
  return FrameCaster(distances, rays, hits).run();
}

}  // namespace cairn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cairn {

HWY_EXPORT(cast_frame_stream);

Result<std::size_t> cast_frame_rays(DistanceField& distances, const FrameRays& rays, std::span<FrameHit> hits) {
  const Box bounds = distances.grid().bounds();
  if (rays.count == 0 || bounds.empty()) return 0;
  Result<std::size_t> count = HWY_DYNAMIC_DISPATCH(cast_frame_stream)(distances, rays, hits);
  distances.release_records();
  return count;
}

}  // namespace cairn
#endif
