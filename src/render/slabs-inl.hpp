// The conservative pass of march-inl.hpp. Compiled once for each target with vectors of 256 bits or more.
//
// The rays march through a chunk's 32 *slabs* of columns along X or Z, whichever they follow more closely. In one slab,
// a ray crosses at most two columns. This pass finds the slabs in which a ray is below the top of either. It works in
// 16-bit fixed point, and reads a slab's heights with byte shuffles.

#if defined(CAIRN_RENDER_SLABS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAIRN_RENDER_SLABS_INL
#undef CAIRN_RENDER_SLABS_INL
#else
#define CAIRN_RENDER_SLABS_INL
#endif

#include "render/beams-inl.hpp"
#include "render/lane_bits-inl.hpp"

// Narrower targets have no gathers, and no shifts by a count for each lane.
#undef CAIRN_MARCHES
#define CAIRN_MARCHES (HWY_MAX_BYTES >= 32)

HWY_BEFORE_NAMESPACE();
namespace cairn::HWY_NAMESPACE {

/// Says how a tile's rays cross the columns of one tree.
struct Course {
  template <typename Rays>
  static HWY_INLINE Course of(const Rays& rays) {
    const float toward_z = rays.slope(2, 0);
    const float toward_x = rays.slope(0, 2);
    const int along = toward_z <= toward_x ? 0 : 2;
    return {along, std::min(toward_z, toward_x), rays.slope(1, along)};
  }

  /// Returns how far off the fixed-point position across a slab may be, where floats are off by `error`. Both are in
  /// cells.
  static HWY_INLINE float margin(float error) { return 0x1p-7f + 2 * error; }

  /// Whether every ray stays within two columns of a slab, and its height fits in fixed point.
  HWY_INLINE bool can_march(float error) const { return sideways + 2 * margin(error) < 1 && upward < 32; }

  int along;
  float sideways;  ///< The most cells that a ray moves across a slab while it passes through.
  float upward;    ///< The same for its height.
};

#if CAIRN_MARCHES

/// Holds what the rays have in common on one axis.
struct SlabAxis {
  int number;
  int backward;
  float corner;
  /// These are the planes of a cell that the rays cross first and last, from its low corner in cells.
  float first_side;
  float last_side;
  /// These are those planes of the chunk's bounds, in the tree's space.
  float near;
  float far;
  int column_shift;   ///< The place of a coordinate in a `column_number`.
  std::int32_t face;  ///< The face that the rays meet, as in a `MarchedFace`.
};

/// Relates the rays to the cells of one leaf: along its slabs, across them, and upward.
template <typename Rays>
struct SlabAxes {
  HWY_INLINE SlabAxes(const Rays& tile_rays, const ViewTree::Leaf& leaf, const ChunkColumns& columns, int along_axis)
      : rays(tile_rays),
        cell_size(leaf.cell_size),
        per_cell(leaf.per_cell),
        along(axis_of(tile_rays.octant(), leaf, columns, along_axis)),
        across(axis_of(tile_rays.octant(), leaf, columns, 2 - along_axis)),
        height(axis_of(tile_rays.octant(), leaf, columns, 1)) {}

  static HWY_INLINE SlabAxis axis_of(Octant octant, const ViewTree::Leaf& leaf, const ChunkColumns& columns,
                                     int number) {
    const int backward = octant.backward(number);
    const float corner = leaf.corner[number];
    return {number,
            backward,
            corner,
            static_cast<float>(backward),
            static_cast<float>(1 - backward),
            corner + columns.bounds[octant.near_plane(number)] * leaf.cell_size,
            corner + columns.bounds[octant.far_plane(number)] * leaf.cell_size,
            number / 2 * kChunkShift,
            (2 * number + backward) << MarchedFace::kFaceShift};
  }

  /// Returns the t at which rays cross a plane that is given in cells. It is never minus zero, so it compares as an
  /// integer.
  HWY_INLINE Floats crossing(const SlabAxis& axis, Floats cells, int ray) const {
    const Floats plane = hn::MulAdd(cells, splat(cell_size), splat(axis.corner));
    return hn::MulAdd(plane - rays.origin(axis.number, ray), rays.inverse(axis.number, ray), splat(0.0f));
  }

  /// Returns the rays' position in cells.
  HWY_INLINE Floats position(const SlabAxis& axis, Floats t, int ray) const {
    const Floats from_corner = rays.origin(axis.number, ray) - splat(axis.corner);
    return hn::MulAdd(t, rays.direction(axis.number, ray), from_corner) * splat(per_cell);
  }

  const Rays& rays;
  float cell_size;
  float per_cell;
  SlabAxis along;
  SlabAxis across;
  SlabAxis height;
};

/// Holds the slabs that a tile's rays must still be tested in.
struct SlabQueue {
  /// Sets the slabs of the rays from `ray` on, and queues them if they have any.
  HWY_INLINE void keep(int ray, Ints left) {
    store(left, slabs[ray]);
    vectors[waiting] = ray;
    waiting += hn::AllTrue(kInts, left == splat(0)) ? 0 : 1;
  }

  PerRay<std::int32_t> slabs;  ///< A bit for each slab, in the order in which the ray reaches them.
  /// With these, rounding down gives the first of the two columns that a ray may cross in a slab.
  PerRay<float> across_start;
  PerRay<float> across_step;
  std::array<int, kTileRays / kLanes + 1> vectors;  ///< The first ray of each vector that has slabs left.
  int waiting = 0;
};

/// `kFalls` says whether the rays point down.
template <typename Rays, bool kFalls>
class SlabFinder {
 public:
  /// `error` bounds the rounding of a ray's position in the leaf, in cells.
  HWY_INLINE SlabFinder(const SlabAxes<Rays>& axes, const ChunkColumns& columns, float error, TileHits& hits,
                        SlabQueue& queue)
      : axes_(axes),
        rays_(axes.rays),
        columns_(columns),
        hits_(hits),
        queue_(queue),
        tops_(columns.tops_across(axes.along.number)),
        error_(error) {}

  /// Finds for each packet the span of t in which its beam meets any block. Returns the packets that have one.
  HWY_INLINE std::uint32_t clip_packets(const ViewTree::Leaf& leaf) {
    Planes<Aligned<float, ChunkColumns::kBlocks>> planes;
    const std::array corner{leaf.corner.x, leaf.corner.y, leaf.corner.z};
    for (int number = 0; number < 6; ++number) {
      for (int first = 0; first < ChunkColumns::kBlocks; first += kLanes) {
        const Floats cells = load(columns_.block_planes[number][first]);
        store(hn::MulAdd(cells, splat(axes_.cell_size), splat(corner[number % 3])), planes[number][first]);
      }
    }
    const std::uint64_t met = boxes_met(rays_, columns_.blocks, greatest_of_16(hits_.farthest[0]),
                                        [&](int /*axis*/, int number, int first)
                                            HWY_ATTR { return load(planes[number][first % ChunkColumns::kBlocks]); });
    hits_.tests += std::popcount(met);
    std::uint32_t packets = 0;
    for (int p = 0; p < kTilePackets; p += kLanes) {
      Floats first = splat(kInfinity);
      Floats last = splat(0.0f);
      for (const int block : SetBits(met)) {
        const auto plane = [&](int axis, int number) HWY_ATTR { return rays_.shifted(axis, planes[number][block]); };
        const auto [enter, leave] = BeamBox(rays_, plane).span(rays_, p);
        first = hn::IfThenElse(enter <= leave, hn::Min(enter, first), first);
        last = hn::Max(hn::IfThenElseZero(enter <= leave, leave), last);
      }
      store(first, enter_[p]);
      store(last, leave_[p]);
      packets |= bits_of(first < load(hits_.farthest[p])) << p;
    }
    return packets;
  }

  /// Queues those of the two vectors of rays from `ray` on that have slabs to test. It follows `clip_packets`.
  HWY_INLINE void find_slabs(int ray) {
    const std::array lines{line_of(ray), line_of(ray + kLanes)};
    const std::uint32_t wanted = union_of(lines[0].slabs | lines[1].slabs);
    if (wanted == 0) return;
    std::array below{splat(0), splat(0)};
    const int end = std::bit_width(wanted);
    for (int first = std::countr_zero(wanted); first < end; first += kSlabsAtOnce) {
      const int last = std::min(first + kSlabsAtOnce, end) - 1;
      const Words both = hn::BitCast(kWords, slabs_below_tops(fixed_at(last, lines, ray), first, last));
      below[0] = below[0] | hn::BitCast(kInts, hn::ShiftLeftSame(both & splat(0xFFFFu), first));
      below[1] = below[1] | hn::BitCast(kInts, hn::ShiftLeftSame(hn::ShiftRight<16>(both), first));
    }
    queue_.keep(ray, below[0] & lines[0].slabs);
    queue_.keep(ray + kLanes, below[1] & lines[1].slabs);
  }

 private:
  static constexpr hn::Repartition<std::uint16_t, decltype(kWords)> kHalves{};
  static constexpr hn::Repartition<std::int16_t, decltype(kWords)> kSignedHalves{};
  static constexpr hn::Repartition<std::uint8_t, decltype(kWords)> kBytes{};
  using Halves = hn::Vec<decltype(kHalves)>;

  /// A position across a slab has 11 fractional bits, and wraps around the chunk. A height has 8, and a sign.
  static constexpr float kAcrossScale = 0x1p11f;
  static constexpr float kHeightScale = 0x1p8f;
  static constexpr int kSlabsAtOnce = 16;

  /// Describes a vector of rays by slab. Slabs are numbered in the order in which the rays reach them.
  struct Line {
    Floats start;  ///< The t at which a ray reaches slab 0.
    Ints slabs;    ///< A bit for each slab in which it may hit something.
  };

  HWY_INLINE Line line_of(int ray) const {
    const Floats depth = load(hits_.depth[ray]);
    Floats enter = splat(enter_[static_cast<unsigned>(ray) / kPacketRays]);
    Floats leave = hn::Min(splat(leave_[static_cast<unsigned>(ray) / kPacketRays]), depth);
    const auto clip = [&](const SlabAxis& axis) HWY_ATTR {
      const Floats origin = rays_.origin(axis.number, ray);
      enter = hn::Max(enter, (splat(axis.near) - origin) * rays_.inverse(axis.number, ray));
      leave = hn::Min(leave, (splat(axis.far) - origin) * rays_.inverse(axis.number, ray));
    };
    clip(axes_.across);
    clip(axes_.height);
    const Floats start = axes_.crossing(axes_.along, splat(axes_.along.first_side * kChunkSize), ray);
    const Floats slabs_per_t = hn::Abs(rays_.direction(axes_.along.number, ray)) * splat(axes_.per_cell);
    const Floats first = hn::MulAdd(enter - start, slabs_per_t, splat(-0.5f - 2 * error_));
    const Floats last = hn::MulAdd(leave - start, slabs_per_t, splat(-0.5f + 2 * error_));
    const Lanes within = hn::And(first<splat(kChunkSize - 0.5f), last> splat(-0.5f));
    const auto slab = [](Floats value) HWY_ATTR {
      return low_bits(hn::Min(hn::Max(value, splat(0.0f)), splat(kChunkSize - 1.0f))) & splat(kChunkSize - 1);
    };
    return {start, only(hn::And(hn::And(enter <= leave, enter < depth), within), bit_span(slab(first), slab(last)))};
  }

  /// Holds two vectors of rays in fixed point, the first in the low half of each word.
  struct Fixed {
    Halves across;  ///< Where a ray enters one slab.
    Halves across_step;
    Halves height;  ///< A bound on how low it is in that slab.
    Halves height_step;
    Halves floor;  ///< A rising ray is never lower than this.
  };

  /// Returns the rays at `slab`. It also notes their way across the slabs for the exact pass.
  HWY_INLINE Fixed fixed_at(int slab, const std::array<Line, 2>& lines, int ray) {
    std::array<std::array<Ints, 5>, 2> fields;
    for (int i = 0; i < 2; ++i, ray += kLanes) {
      const Floats per_along = hn::Abs(rays_.inverse(axes_.along.number, ray));
      const Floats across_step = rays_.direction(axes_.across.number, ray) * per_along;
      const Floats height_step = rays_.direction(1, ray) * per_along;
      const Floats across = axes_.position(axes_.across, lines[i].start, ray);
      store(across - splat(margin()), queue_.across_start[ray]);
      store(across_step, queue_.across_step[ray]);
      // The slack covers the rounding of 16 steps, and the unit by which a top falls short.
      const Floats steps = splat(static_cast<float>(slab) + (kFalls ? 1 + error_ : -error_));
      const Floats height = hn::MulAdd(
          steps, height_step, axes_.position(axes_.height, lines[i].start, ray) - splat(0x1.4p-5f + 2 * error_));
      const Floats origin = (rays_.origin(1, ray) - splat(axes_.height.corner)) * splat(axes_.per_cell * kHeightScale);
      fields[i] = {low_bits(hn::MulAdd(splat(static_cast<float>(slab)), across_step, across) * splat(kAcrossScale)),
                   low_bits(across_step * splat(kAcrossScale)), low_bits(height * splat(kHeightScale)),
                   low_bits(height_step * splat(kHeightScale)),
                   low_bits(hn::Floor(hn::Max(origin, splat(0.0f))) - splat(1.0f))};
    }
    const auto both = [&](int field) HWY_ATTR {
      return hn::OddEven(hn::BitCast(kHalves, hn::ShiftLeft<16>(fields[1][field])),
                         hn::BitCast(kHalves, fields[0][field]));
    };
    return {both(0), both(1), both(2), both(3), both(4)};
  }

  HWY_INLINE float margin() const {
    return Course::margin(error_) * (axes_.across.last_side - axes_.across.first_side);
  }

  /// Returns a bit for each slab from `first` to `last` in which a ray may be below the top of a column that it
  /// crosses. `rays` are at the last, which is taken first so that it ends in the highest bit.
  HWY_INLINE Halves slabs_below_tops(const Fixed& rays, int first, int last) const {
    const auto same = [](int value) HWY_ATTR { return hn::Set(kHalves, static_cast<std::uint16_t>(value)); };
    const Halves aside = same(static_cast<int>(margin() * kAcrossScale));
    Halves entered = rays.across - aside;
    Halves left = rays.across + rays.across_step + aside;
    Halves height = rays.height;
    Halves found = same(0);
    const int flip = axes_.along.backward * (kChunkSize - 1);
    for (int slab = last; slab >= first; --slab) {
      const std::uint8_t* const row = tops_ + std::ptrdiff_t{kChunkSize} * (slab ^ flip);
      const auto two = hn::BitCast(kBytes, hn::ShiftRight<11>(entered) | hn::ShiftLeft<8>(hn::ShiftRight<11>(left)));
      const auto half = hn::Set(kBytes, kChunkSize / 2);
      const auto tops = hn::TableLookupBytesOr0(hn::LoadDup128(kBytes, row), (two ^ half) - half) |
                        hn::TableLookupBytesOr0(hn::LoadDup128(kBytes, row + kChunkSize / 2), two - half);
      const auto higher = hn::Max(tops, hn::BitCast(kBytes, hn::ShiftLeft<8>(hn::BitCast(kHalves, tops))));
      const auto top = hn::BitCast(kSignedHalves, hn::ShiftRight<3>(hn::BitCast(kHalves, higher) | same(0xFF)));
      auto lowest = hn::BitCast(kSignedHalves, height);
      // A shadow ray starts just above its own column, which must not count.
      if constexpr (!kFalls) lowest = hn::Max(lowest, hn::BitCast(kSignedHalves, rays.floor));
      found = found + found - hn::BitCast(kHalves, hn::VecFromMask(kSignedHalves, top > lowest));
      entered = entered - rays.across_step;
      left = left - rays.across_step;
      height = height - rays.height_step;
    }
    return found;
  }

  PerPacket enter_;
  PerPacket leave_;
  const SlabAxes<Rays> axes_;
  const Rays& rays_;
  const ChunkColumns& columns_;
  TileHits& hits_;
  SlabQueue& queue_;
  const std::uint8_t* const tops_;
  const float error_;
};

#endif

}  // namespace cairn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
