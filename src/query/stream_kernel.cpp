// Casts rays that have nothing in common. Highway compiles it for each target and picks one at run time.
//
// All rays of a *wave* take one step together, each across the empty box that lies ahead of it, so no gather waits for
// another. Once half of a new wave have ended, the rest fill the gaps of a standing one, which keeps the vectors full.

#include <cmath>
#include <memory>

#include "base/error.hpp"
#include "query/ray_stream.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "query/stream_kernel.cpp"
#include <hwy/foreach_target.h>

#include "query/launch-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cairn::HWY_NAMESPACE {
namespace {

/// Past this many cells floats get coarse, and `pick` takes the ray over.
constexpr float kFarthest = 16384;

using IntTriples = std::array<Ints, 3>;

HWY_INLINE Words as_words(Ints value) { return hn::BitCast(kWords, value); }

class StreamCaster {
 public:
  StreamCaster(const Snapshot& world, DistanceField& distances, std::span<const Ray> rays,
               std::span<std::optional<Hit>> hits, const PickOptions& options)
      : launcher_(distances.bounds(), std::ldexp(1.0, options.tier), options.max_distance),
        world_(world),
        distances_(distances),
        rays_(rays),
        hits_(hits),
        options_(options),
        cell_size_(std::ldexp(1.0, options.tier)),
        limit_(options.max_distance / cell_size_) {}

  Result<void> run() {
    for (std::size_t first = 0; first < rays_.size() && !error_; first += kStreamRays) {
      const std::uint64_t unfit = launcher_.launch(rays_, first, fresh_);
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
    std::uint64_t far = 0;  ///< Past the limit or `kFarthest`.
  };

  /// Assigning to an optional would first read it, and wait for memory.
  static HWY_INLINE void clear(std::span<std::optional<Hit>> hits) {
    prefetch_bytes(hits.data(), static_cast<int>(hits.size_bytes()), static_cast<int>(2 * hits.size_bytes()));
    for (std::optional<Hit>& hit : hits) std::construct_at(&hit);
  }

  HWY_NOINLINE void advance(RayStream& stream) {
    distances_.trim();
    find_entries(stream);
    gather_blocks(stream);
    const std::uint64_t struck = find_boxes(stream) & stream.busy;
    for (const int lane : SetBits(struck)) strike(stream, lane);
    const auto [out, far] = cross_boxes(stream);
    stream.busy &= ~(struck | out);
    for (const int lane : SetBits(far & stream.busy)) {
      if (limit_ > static_cast<double>(kFarthest)) hand_over(stream.ray[lane]);
    }
    stream.busy &= error_ ? 0 : ~far;
  }

  /// Leaves a ray to the plain walk, which also words the error for one that is no ray.
  HWY_NOINLINE void hand_over(std::size_t ray) {
    auto hit = pick(world_, rays_[ray], options_);
    if (hit) hits_[ray] = *hit;
    if (!hit && !error_) error_ = std::move(hit.error());
  }

  HWY_INLINE void strike(const RayStream& stream, int lane) {
    const double distance = stream.skipped[lane] + static_cast<double>(stream.travelled[lane]);
    if (!(distance <= limit_)) return;
    // Filled in place, as copying a whole `Hit` would wait for the stores of its parts.
    Hit& hit = hits_[stream.ray[lane]].emplace();
    hit.cell = stream.cell_of(lane);
    hit.distance = distance * cell_size_;
    const int axis = stream.entered[lane];
    if (axis != RayStream::kStartsInside) hit.face = static_cast<Face>(2 * axis - stream.flip[axis][lane]);
  }

  HWY_INLINE void find_entries(const RayStream& stream) {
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
    }
  }

  HWY_INLINE void gather_blocks(const RayStream& stream) {
    const std::uint32_t* const words = distances_.words();
    for (const int lane : stream.vectors()) {
      const Ints place = (load(entry_[lane]) & splat(-DistanceField::kRecordWords)) |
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

    // Without a clearance, the box is what is left of the tablet, or else of the ray's layer, or else that one cell.
    const Words rows = (ahead(0xFF, within[2] + within[2], flip[2]) & splat(0xFFu)) * splat(0x01010101u);
    const Words in_the_way = block & rows & ahead(~0u, hn::ShiftLeft<3>(within[0]), flip[0]);
    const Words layer = as_words(stream.cells(1, lane) & splat(1));
    const auto none_in_layer = [&](Words cells) HWY_ATTR {
      return hn::RebindMask(kInts, (cells >> layer & splat(DistanceField::kLowerLayer)) == splat(0u));
    };

    const Ints octant = (flip[0] & splat(4)) | (flip[1] & splat(8)) | (flip[2] & splat(16));
    const Ints side = hn::BitCast(kInts, load(distances_by_octant_[lane]) >> as_words(octant) & splat(15u));
    const Ints more = hn::IfThenElse(entry < splat(DistanceField::kRecordWords), splat(1 << DistanceField::kMostShift),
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
    const Box bounds = distances_.bounds();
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
    const Floats farthest = splat(static_cast<float>(std::min<double>(limit_, kFarthest)));
    const Box bounds = distances_.bounds();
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
      endings.far |= std::uint64_t{bits_of(t > farthest)} << lane;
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

  const Snapshot& world_;
  DistanceField& distances_;
  std::span<const Ray> rays_;
  std::span<std::optional<Hit>> hits_;
  const PickOptions& options_;
  double cell_size_;
  double limit_;  ///< In cells.
  std::optional<Error> error_;
};

}  // namespace

Result<void> cast_stream(const Snapshot& world, DistanceField& distances, std::span<const Ray> rays,
                         std::span<std::optional<Hit>> hits, const PickOptions& options) {
  return StreamCaster(world, distances, rays, hits, options).run();
}

}  // namespace cairn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cairn {

HWY_EXPORT(cast_stream);

Result<void> cast_in_streams(const Snapshot& world, DistanceField& distances, std::span<const Ray> rays,
                             std::span<std::optional<Hit>> hits, const PickOptions& options) {
  return HWY_DYNAMIC_DISPATCH(cast_stream)(world, distances, rays, hits, options);
}

}  // namespace cairn
#endif
