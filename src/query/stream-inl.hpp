// Walks incoherent rays through one grid, by a DDA through a directional distance field. Compiled once for each target.
// Its scalar reference is `walk_grid`.
//
// All rays of a stream take one step together, each across the empty box that lies ahead of it, so no gather waits for
// another. Once half of a fresh stream have ended, the rest fill the gaps of a standing one, which keeps vectors full.

#if defined(CAIRN_QUERY_STREAM_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAIRN_QUERY_STREAM_INL
#undef CAIRN_QUERY_STREAM_INL
#else
#define CAIRN_QUERY_STREAM_INL
#endif

#include "base/simd-inl.hpp"
#include "query/distance_field.hpp"
#include "view/ray_generator.hpp"

HWY_BEFORE_NAMESPACE();
namespace cairn::HWY_NAMESPACE {

/// Past this many cells floats get coarse, and the scalar walk takes the ray over.
inline constexpr float kFarthest = 16384;

inline constexpr int kStreamRays = 64;

template <typename T>
using PerLane = Aligned<T, kStreamRays>;

/// A ray stream, as a structure of arrays. Each ray is mirrored so that it goes forward on all axes: where its `flip`
/// is -1, the world's cell c is ~c.
struct RayStream {
  static constexpr int kStartsInside = 3;

  HWY_INLINE void take(int lane, const RayStream& other, int from) {
    for (int axis = 0; axis < 3; ++axis) {
      flip[axis][lane] = other.flip[axis][from];
      cell[axis][lane] = other.cell[axis][from];
      first_cell[axis][lane] = other.first_cell[axis][from];
      offset[axis][lane] = other.offset[axis][from];
      direction[axis][lane] = other.direction[axis][from];
    }
    entered[lane] = other.entered[from];
    travelled[lane] = other.travelled[from];
    reach[lane] = other.reach[from];
    skipped[lane] = other.skipped[from];
    ray[lane] = other.ray[from];
  }

  /// Starts a vector of rays whose `cell`, `offset` and `direction` are set. Returns a bit for each direction that is
  /// too long or too short.
  HWY_INLINE std::uint32_t mirror(int lane) {
    Floats squared = splat(0.0f);
    for (const PerLane<float>& along : direction) squared = squared + load(along[lane]) * load(along[lane]);
    const Floats per_length = splat(1.0f) / hn::Sqrt(squared);
    for (int axis = 0; axis < 3; ++axis) {
      const Floats along = load(direction[axis][lane]);
      const Floats within = load(offset[axis][lane]);
      const Lanes backward = along < splat(0.0f);
      const Ints flips = hn::VecFromMask(kInts, hn::RebindMask(kInts, backward));
      const Ints mirrored = load(cell[axis][lane]) ^ flips;
      store(flips, flip[axis][lane]);
      store(mirrored, cell[axis][lane]);
      store(mirrored, first_cell[axis][lane]);
      // Below one, or a ray that runs along a plane would cross it.
      store(hn::Min(hn::IfThenElse(backward, splat(1.0f) - within, within), splat(1 - 0x1p-24f)), offset[axis][lane]);
      store(hn::Max(hn::Abs(along) * per_length, splat(kLeastComponent)), direction[axis][lane]);
    }
    store(splat(0.0f), travelled[lane]);
    return bits_of(hn::Not(hn::And(squared > splat(0x1p-80f), squared < splat(0x1p80f))));
  }

  /// In the world.
  HWY_INLINE Ints cells(int axis, int lane) const { return load(cell[axis][lane]) ^ load(flip[axis][lane]); }
  HWY_INLINE Vec3i cell_of(int lane) const {
    return {cell[0][lane] ^ flip[0][lane], cell[1][lane] ^ flip[1][lane], cell[2][lane] ^ flip[2][lane]};
  }

  /// The face through which a ray came into its cell. None if it starts there.
  HWY_INLINE std::optional<Face> face_of(int lane) const {
    const int axis = entered[lane];
    if (axis == kStartsInside) return std::nullopt;
    return static_cast<Face>(2 * axis - flip[axis][lane]);
  }

  /// The lanes of vectors that have no ray are skipped. Idle ones in other vectors take steps that nothing reads.
  HWY_INLINE SetBits vectors() const {
    std::uint64_t any = busy;
    for (int shift = 1; shift < kLanes; shift *= 2) any |= any >> shift;
    return SetBits(any & ~std::uint64_t{0} / ((1u << kLanes) - 1));
  }

  std::array<PerLane<std::int32_t>, 3> flip{};
  std::array<PerLane<std::int32_t>, 3> cell{};
  std::array<PerLane<std::int32_t>, 3> first_cell{};
  std::array<PerLane<float>, 3> offset{};     ///< Of the origin, within that cell.
  std::array<PerLane<float>, 3> direction{};  ///< Of length one.
  PerLane<std::int32_t> entered{};            ///< The axis along which the ray came into its cell.
  PerLane<float> travelled{};
  PerLane<float> reach{};     ///< How far it may travel.
  PerLane<double> skipped{};  ///< How far it went before the bounds.
  PerLane<std::size_t> ray{};
  std::uint64_t busy = 0;  ///< A bit for each lane that has a ray.
};

/// Steps the streams of one batch of rays.
class StreamWalk {
 public:
  explicit StreamWalk(DistanceField& distances) : distances_(distances), bounds_(distances.grid().bounds()) {}

  /// `batch` says where the rays come from and where their results go, with these functions:
  ///
  /// - `launch(first, stream)` fills a stream with the rays from `first` on.
  /// - `strike(stream, lanes)` gets the rays that are in a cell that may stop them, and returns those that end there.
  /// - `hand_over(ray)` leaves a ray to the scalar walk.
  template <typename Batch>
  HWY_INLINE Result<void> run(Batch& batch, std::size_t count) {
    for (std::size_t first = 0; first < count && !error_; first += kStreamRays) {
      batch.launch(first, fresh_);
      while (std::popcount(fresh_.busy) > kStreamRays / 2) advance(batch, fresh_);
      for (const int lane : SetBits(fresh_.busy)) {
        while (~standing_.busy == 0) advance(batch, standing_);
        standing_.take(first_set_bit(~standing_.busy), fresh_, lane);
        standing_.busy |= standing_.busy + 1;
      }
    }
    while (standing_.busy != 0) advance(batch, standing_);
    if (error_) return tl::unexpected(*error_);
    return {};
  }

  /// For `strike`: the voxel that a ray is in.
  HWY_INLINE Voxel voxel_of(const RayStream& stream, int lane) const {
    return chunk_under(lane).at(stream.cell_of(lane));
  }
  HWY_INLINE const Chunk& chunk_under(int lane) const { return distances_.chunk_at(entry_[lane]); }

  /// Ends the walk, which returns the first error that it was given.
  void fail_with(Error error) {
    if (!error_) error_ = std::move(error);
  }

 private:
  using IntTriples = std::array<Ints, 3>;

  /// A bit for each lane.
  struct Endings {
    std::uint64_t out = 0;  ///< Of the bounds.
    std::uint64_t far = 0;  ///< Past their reach.
  };

  static HWY_INLINE Words as_words(Ints value) { return hn::BitCast(kWords, value); }

  template <typename Batch>
  HWY_NOINLINE void advance(Batch& batch, RayStream& stream) {
    distances_.prepare_step();
    while (!find_entries(stream)) distances_.use_private_records();
    gather_blocks(stream);
    const std::uint64_t struck = batch.strike(stream, find_boxes(stream) & stream.busy);
    const auto [out, far] = cross_boxes(stream);
    stream.busy &= ~(struck | out);
    for (const int lane : SetBits(far & stream.busy)) {
      if (stream.reach[lane] == kFarthest) batch.hand_over(stream.ray[lane]);
    }
    stream.busy &= error_ ? 0 : ~far;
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
      if (!entry) fail_with(std::move(entry.error()));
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

  RayStream fresh_;
  RayStream standing_;

  // Within one step.
  PerLane<std::int32_t> entry_, place_;
  std::array<PerLane<std::int32_t>, 3> last_;  ///< The far corner of the box that is crossed.
  std::array<PerLane<float>, 3> leaves_;       ///< When the ray gets to each of its far sides.
  PerLane<std::uint32_t> block_, distances_by_octant_;

  DistanceField& distances_;
  Box bounds_;
  std::optional<Error> error_;
};

}  // namespace cairn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
