// Casts incoherent rays at one grid, by a DDA through a directional distance field. Highway compiles it for each target
// and picks one at run time. Its scalar reference is `walk_grid`.
//
// All rays of a stream take one step together, each across the empty box that lies ahead of it, so no gather waits for
// another. Once half of a fresh stream have ended, the rest fill the gaps of a standing one, which keeps vectors full.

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

/// Past this many cells floats get coarse, and the scalar walk takes the ray over.
constexpr float kFarthest = 16384;

using IntTriples = std::array<Ints, 3>;

HWY_INLINE Words as_words(Ints value) { return hn::BitCast(kWords, value); }

class StreamCaster {
 public:
  StreamCaster(DistanceField& distances, const RayBatch& batch)
      : launcher_(distances.grid().index().bounds(), distances.grid().cell_size(), batch.max_distance),
        distances_(distances),
        grid_(distances.grid()),
        bounds_(grid_.index().bounds()),
        rays_(batch.rays),
        limits_(batch.limits),
        hits_(batch.hits),
        details_(batch.details),
        max_distance_(batch.max_distance),
        cell_size_(grid_.cell_size()),
        reads_voxels_(!details_.empty() || (grid_.tier == 0 && grid_.shapes->has_partial_cells())) {}

  Result<void> run() {
    for (std::size_t first = 0; first < rays_.size() && !error_; first += kStreamRays) {
      const std::uint64_t unfit = launcher_.launch(rays_, first, fresh_);
      set_reach(fresh_);
      clear(hits_.subspan(first, std::min<std::size_t>(kStreamRays, rays_.size() - first)));
      for (const int lane : SetBits(unfit)) hand_over(first + lane);
      while (std::popcount(fresh_.busy) > kStreamRays / 2) advance(fresh_);
      for (const int lane : SetBits(fresh_.busy)) {
        while (~standing_.busy == 0) advance(standing_);
        standing_.take(__builtin_ctzll(~standing_.busy), fresh_, lane);
        standing_.busy |= standing_.busy + 1;
      }
    }
    while (standing_.busy != 0) advance(standing_);
    if (error_) return tl::unexpected(*error_);
    return {};
  }

 private:
  /// A bit for each lane.
  struct Endings {
    std::uint64_t out = 0;  ///< Of the bounds.
    std::uint64_t far = 0;  ///< Past their reach.
  };

  /// Assigning to an optional would first read it, and wait for memory.
  static HWY_INLINE void clear(std::span<std::optional<Hit>> hits) {
    prefetch_bytes(hits.data(), static_cast<int>(hits.size_bytes()), static_cast<int>(2 * hits.size_bytes()));
    for (std::optional<Hit>& hit : hits) std::construct_at(&hit);
  }

  HWY_INLINE double limit_of(std::size_t ray) const { return limits_.empty() ? max_distance_ : limits_[ray]; }

  /// The reach is a little long, so that rounding loses no hit. `strike` applies the exact limit.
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

  HWY_NOINLINE void advance(RayStream& stream) {
    distances_.prepare_step();
    while (!find_entries(stream)) distances_.use_private_records();
    gather_blocks(stream);
    std::uint64_t struck = find_boxes(stream) & stream.busy;
    if (reads_voxels_) {
      struck = strike_shapes(stream, struck);
    } else {
      for (const int lane : SetBits(struck)) strike(stream, lane);
    }
    const auto [out, far] = cross_boxes(stream);
    stream.busy &= ~(struck | out);
    for (const int lane : SetBits(far & stream.busy)) {
      if (stream.reach[lane] == kFarthest) hand_over(stream.ray[lane]);
    }
    stream.busy &= error_ ? 0 : ~far;
  }

  /// Leaves a ray to the scalar walk, which also words the error for an invalid one.
  HWY_NOINLINE void hand_over(std::size_t ray) {
    HitDetail unused;
    auto hit =
        walk_grid(grid_, rays_[ray], limit_of(ray), distances_.passed(), details_.empty() ? unused : details_[ray]);
    if (hit) hits_[ray] = *hit;
    if (!hit && !error_) error_ = std::move(hit.error());
  }

  HWY_INLINE double distance_of(const RayStream& stream, int lane) const {
    return (stream.skipped[lane] + static_cast<double>(stream.travelled[lane])) * cell_size_;
  }

  /// `hit` is filled in place, as copying a whole one would wait for the stores of its parts.
  HWY_INLINE void describe_entry(const RayStream& stream, int lane, Hit& hit) const {
    hit.cell = stream.cell_of(lane);
    hit.distance = distance_of(stream, lane);
    const int axis = stream.entered[lane];
    if (axis != RayStream::kStartsInside) hit.face = static_cast<Face>(2 * axis - stream.flip[axis][lane]);
  }

  /// Ends a ray on the cube that it has entered.
  HWY_INLINE void strike(const RayStream& stream, int lane) {
    if (distance_of(stream, lane) <= limit_of(stream.ray[lane]))
      describe_entry(stream, lane, hits_[stream.ray[lane]].emplace());
  }

  /// Returns those of `lanes` whose rays end. The others have missed the block model or the fluid in their cell.
  HWY_INLINE std::uint64_t strike_shapes(const RayStream& stream, std::uint64_t lanes) {
    // In a loop of their own, the cache misses of these reads overlap.
    for (const int lane : SetBits(lanes)) voxel_[lane] = distances_.chunk_at(entry_[lane]).at(stream.cell_of(lane));
    for (const int lane : SetBits(lanes)) {
      const Voxel voxel = voxel_[lane];
      const std::size_t ray = stream.ray[lane];
      if (!details_.empty()) details_[ray] = {.voxel = voxel};
      if (grid_.shapes->stop(voxel, grid_.tier, distances_.passed()) == Stop::cube) {
        strike(stream, lane);
      } else if (!strike_partial(stream, lane, voxel)) {
        lanes &= ~(std::uint64_t{1} << lane);
      }
    }
    return lanes;
  }

  HWY_INLINE bool strike_partial(const RayStream& stream, int lane, Voxel voxel) {
    const std::size_t ray = stream.ray[lane];
    Hit entry;
    describe_entry(stream, lane, entry);
    HitDetail unused;
    auto met = intersect_cell(grid_, partial_cell(entry, voxel, *grid_.shapes, voxel, distances_.passed()), rays_[ray],
                              limit_of(ray), details_.empty() ? unused : details_[ray]);
    if (!met && !error_) error_ = std::move(met.error());
    if (met) hits_[ray] = *met;
    return hits_[ray].has_value();
  }

  /// False if other threads took the last room for a record.
  HWY_INLINE bool find_entries(const RayStream& stream) {
    const DistanceField::Window& window = distances_.window();
    const std::int32_t* const entries = window.entries.data();
    const Ints last = splat(static_cast<int>(window.entries.size()) - 1);
    const std::array first{splat(window.first.x), splat(window.first.y), splat(window.first.z)};
    const Vec3i shifts = window.shifts;
    std::uint64_t unknown = 0;
    for (const int lane : stream.vectors()) {
      Ints place = splat(0);
      Ints beyond = splat(0);
      for (const int axis : {1, 2, 0}) {
        const Ints chunk = hn::ShiftRight<kChunkShift>(stream.cells(axis, lane)) - first[axis];
        place = hn::ShiftLeftSame(place, shifts[axis]) | chunk;
        beyond = beyond | hn::ShiftRightSame(chunk, shifts[axis]);
      }
      const Ints entry = hn::GatherIndex(kInts, entries, hn::IfThenElse(beyond == splat(0), place, last));
      store(entry, entry_[lane]);
      unknown |= std::uint64_t{bits_of(hn::RebindMask(kFloats, entry == splat(DistanceField::kUnknown)))} << lane;
    }
    for (const int lane : SetBits(unknown & stream.busy)) {
      auto entry = distances_.entry(chunk_of(stream.cell_of(lane)));
      entry_[lane] = entry.value_or(kChunkShift);
      if (!entry && !error_) error_ = std::move(entry.error());
      if (entry_[lane] == DistanceField::kUnknown) return false;
    }
    return true;
  }

  HWY_INLINE void gather_blocks(const RayStream& stream) {
    const std::uint32_t* const words = distances_.words();
    for (const int lane : stream.vectors()) {
      const Ints place = (load(entry_[lane]) & splat(-DistanceRecords::kRecordWords)) |
                         hn::ShiftLeft<6>(stream.cells(1, lane) & splat(30)) |
                         hn::ShiftLeft<2>(stream.cells(2, lane) & splat(28)) |
                         hn::ShiftRight<1>(stream.cells(0, lane) & splat(28));
      // Idle lanes all read the record of air, which is in the cache.
      const auto busy = hn::RebindMask(kInts, lanes_of(static_cast<std::uint32_t>(stream.busy >> lane)));
      store(hn::IfThenElseZero(busy, place), place_[lane]);
    }
    // One load gives both words, which two gathers would fetch apart.
    for (const int first : stream.vectors()) {
      for (int lane = first; lane < first + kLanes; ++lane) {
        std::uint64_t both = 0;
        hwy::CopyBytes<sizeof both>(&words[place_[lane]], &both);
        block_[lane] = static_cast<std::uint32_t>(both);
        distances_by_octant_[lane] = static_cast<std::uint32_t>(both >> 32);
      }
    }
  }

  /// `all` shifted up by `behind` bits, or where the ray is mirrored, down.
  HWY_INLINE static Words ahead(std::uint32_t all, Ints behind, Ints flip) {
    return hn::IfVecThenElse(as_words(flip), splat(all) >> as_words(behind), splat(all) << as_words(behind));
  }

  /// How many more cells along each axis are in the empty box that starts at the ray's cell, and whether that is solid.
  HWY_INLINE Lanes look_ahead(const RayStream& stream, int lane, IntTriples& spare) const {
    const IntTriples flip{load(stream.flip[0][lane]), load(stream.flip[1][lane]), load(stream.flip[2][lane])};
    const IntTriples within{load(stream.cell[0][lane]) & splat(3), load(stream.cell[1][lane]) & splat(1),
                            load(stream.cell[2][lane]) & splat(3)};
    const Ints entry = load(entry_[lane]);
    const Words block = load(block_[lane]);

    // With a distance of zero, the box is what is left of the block, or else of the ray's layer, or else that one cell.
    const Words rows = (ahead(0xFF, within[2] + within[2], flip[2]) & splat(0xFFu)) * splat(0x01010101u);
    const Words in_the_way = block & rows & ahead(~0u, hn::ShiftLeft<3>(within[0]), flip[0]);
    const Words layer = as_words(stream.cells(1, lane) & splat(1));
    const auto none_in_layer = [&](Words cells) HWY_ATTR {
      return hn::RebindMask(kInts, (cells >> layer & splat(DistanceRecords::kLowerLayer)) == splat(0u));
    };

    const Ints octant = (flip[0] & splat(4)) | (flip[1] & splat(8)) | (flip[2] & splat(16));
    const Ints side = hn::BitCast(kInts, load(distances_by_octant_[lane]) >> as_words(octant) & splat(15u));
    const Ints more =
        hn::IfThenElse(entry < splat(DistanceRecords::kRecordWords), splat(1 << DistanceField::kMostShift),
                       hn::IfThenElseZero(none_in_layer(block), side - splat(1)));
    const Words in_both_layers = hn::IfThenElse(hn::RebindMask(kWords, more == splat(0)), in_the_way, block);
    const auto rises = hn::RebindMask(kInts, in_both_layers == splat(0u));
    const Ints cube = (splat(1) << (entry & splat(31))) - splat(1);
    for (int axis = 0; axis < 3; ++axis) {
      const Ints all =
          axis == 1 ? hn::IfThenElseZero(rises, more + more + splat(1) - within[axis])
                    : hn::IfThenElseZero(none_in_layer(in_the_way), hn::ShiftLeft<2>(more) + splat(3) - within[axis]);
      spare[axis] = hn::Min(all, hn::AndNot(load(stream.cell[axis][lane]), cube));
    }
    const Ints bit =
        hn::ShiftLeft<3>(stream.cells(0, lane) & splat(3)) | hn::ShiftLeft<1>(stream.cells(2, lane) & splat(3));
    return hn::RebindMask(kFloats, hn::TestBit(block >> (as_words(bit) | layer), splat(1u)));
  }

  static HWY_INLINE Ints edge_of(const Box& bounds, const RayStream& stream, int axis, int lane) {
    return hn::IfVecThenElse(load(stream.flip[axis][lane]), splat(~bounds.min[axis]), splat(bounds.max[axis]));
  }

  /// Returns the lanes that are in a solid cell.
  HWY_INLINE std::uint64_t find_boxes(const RayStream& stream) {
    const Box bounds = bounds_;
    std::uint64_t struck = 0;
    for (const int lane : stream.vectors()) {
      IntTriples spare;
      struck |= std::uint64_t{bits_of(look_ahead(stream, lane, spare))} << lane;
      for (int axis = 0; axis < 3; ++axis) {
        store(hn::Min(load(stream.cell[axis][lane]) + spare[axis], edge_of(bounds, stream, axis, lane)),
              last_[axis][lane]);
      }
    }
    for (const int lane : stream.vectors()) {
      for (int axis = 0; axis < 3; ++axis) {
        const Floats plane =
            hn::ConvertTo(kFloats, load(last_[axis][lane]) - load(stream.first_cell[axis][lane]) + splat(1));
        store((plane - load(stream.offset[axis][lane])) / load(stream.direction[axis][lane]), leaves_[axis][lane]);
      }
    }
    return struck;
  }

  /// Moves each ray on to the cell beyond its box.
  HWY_INLINE Endings cross_boxes(RayStream& stream) {
    const Box bounds = bounds_;
    Endings endings;
    for (const int lane : stream.vectors()) {
      const Triples leaves{load(leaves_[0][lane]), load(leaves_[1][lane]), load(leaves_[2][lane])};
      const IntTriples last{load(last_[0][lane]), load(last_[1][lane]), load(last_[2][lane])};
      const Floats t = hn::Min(hn::Min(leaves[0], leaves[1]), leaves[2]);
      const Lanes by_x = leaves[0] == t;
      const Lanes by_y = hn::AndNot(by_x, leaves[1] == t);
      const std::array by{hn::RebindMask(kInts, by_x), hn::RebindMask(kInts, by_y),
                          hn::RebindMask(kInts, hn::Not(hn::Or(by_x, by_y)))};
      const auto at_edge = [&](int axis) HWY_ATTR {
        return hn::And(by[axis], last[axis] == edge_of(bounds, stream, axis, lane));
      };
      const auto out = hn::Or(at_edge(0), hn::Or(at_edge(1), at_edge(2)));

      // The next cell is kept beside the box, however the position is rounded, so no ray slips through a wall.
      for (int axis = 0; axis < 3; ++axis) {
        const Ints cell = load(stream.cell[axis][lane]);
        const Ints gone =
            hn::ConvertTo(kInts, t * load(stream.direction[axis][lane]) + load(stream.offset[axis][lane]));
        const Ints first = load(stream.first_cell[axis][lane]);
        const Ints beside = hn::Max(first + hn::Min(gone, last[axis] - first), cell);
        store(hn::IfThenElse(by[axis], last[axis] + splat(1), beside), stream.cell[axis][lane]);
      }
      store(hn::IfThenZeroElse(by[0], hn::IfThenElse(by[1], splat(1), splat(2))), stream.entered[lane]);
      store(t, stream.travelled[lane]);
      endings.out |= std::uint64_t{bits_of(hn::RebindMask(kFloats, out))} << lane;
      endings.far |= std::uint64_t{bits_of(t > load(stream.reach[lane]))} << lane;
    }
    return endings;
  }

  Launcher launcher_;
  RayStream fresh_;
  RayStream standing_;

  // Within one step.
  PerLane<std::int32_t> entry_, place_;
  std::array<PerLane<std::int32_t>, 3> last_;  ///< The far corner of the box that is crossed.
  std::array<PerLane<float>, 3> leaves_;       ///< When the ray gets to each of its far sides.
  PerLane<std::uint32_t> block_, distances_by_octant_;

  std::array<Voxel, kStreamRays> voxel_;

  DistanceField& distances_;
  const Grid& grid_;
  Box bounds_;
  std::span<const Ray> rays_;
  std::span<const double> limits_;
  std::span<std::optional<Hit>> hits_;
  std::span<HitDetail> details_;
  double max_distance_;
  double cell_size_;
  bool reads_voxels_;  ///< Otherwise every cell of a record is a cube, and nobody asks which.
  std::optional<Error> error_;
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
  const Box& bounds = distances.grid().index().bounds();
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
  const Vec3d near = batch.rays[0].origin / distances.grid().cell_size();
  distances.move_window(glm::clamp(near, Vec3d(bounds.min), Vec3d(bounds.max)));
  Result<void> cast = HWY_DYNAMIC_DISPATCH(cast_stream)(distances, batch);
  distances.release_records();
  return cast;
}

}  // namespace cairn
#endif
