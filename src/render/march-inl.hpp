// Traverses a chunk whose cells are about as small as pixels, where a patch would serve only a ray or two. Compiled
// once for each target with vectors of 256 bits or more.
//
// The rays march through the chunk's 32 *slabs* of columns along X or Z, whichever they follow more closely. In one
// slab, a ray crosses at most two columns. A conservative pass finds the slabs in which a ray is below the top of
// either: it works in 16-bit fixed point, and reads a slab's heights with byte shuffles. An exact pass then tests only
// those slabs against the columns' bits. It orders the crossings of planes as a 3D DDA does, so its hits are those of
// the patches, bit for bit.

#if defined(CAIRN_RENDER_MARCH_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAIRN_RENDER_MARCH_INL
#undef CAIRN_RENDER_MARCH_INL
#else
#define CAIRN_RENDER_MARCH_INL
#endif

#include "render/beams-inl.hpp"
#include "render/lane_bits-inl.hpp"

// Narrower targets have no gathers, and no shifts by a count for each lane.
#undef CAIRN_MARCHES
#define CAIRN_MARCHES (HWY_MAX_BYTES >= 32)

HWY_BEFORE_NAMESPACE();
namespace cairn::HWY_NAMESPACE {

/// Cells up to this many pixels wide are marched through.
inline constexpr float kWidestMarchedCell = 1.3f;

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

/// Subtracts from each of `heights` in `lanes` the drop of its cell, which is given as a `MarchedFace`.
inline HWY_NOINLINE void lower_cells(const Looks& looks, std::uint32_t lanes, std::span<const std::uint32_t> cells,
                                     std::span<float> heights) {
  for (const int lane : SetBits(lanes))
    heights[lane] -= static_cast<float>(looks.drop(MarchedFace{cells[lane]}.cell())) / Looks::kDropSteps;
}

/// `kFalls` says whether the rays point down.
template <Goal kGoal, typename Rays, bool kFalls>
class March {
 public:
  /// `error` bounds the rounding of a ray's position in the leaf, in cells.
  HWY_INLINE March(Rays& rays, const Space& space, const ViewTree::Leaf& leaf, const ChunkColumns& columns, int along,
                   float error, TileHits& hits)
      : rays_(rays),
        space_(space),
        leaf_(leaf),
        columns_(columns),
        hits_(hits),
        tops_(columns.tops_across(along)),
        cell_size_(leaf.cell_size),
        per_cell_(leaf.per_cell),
        error_(error),
        along_(axis_of(along)),
        across_(axis_of(2 - along)),
        height_(axis_of(1)),
        target_(static_cast<std::uint32_t>(64 * hits.targets.size())) {}

  /// `made` has a bit for each packet whose rays have been generated.
  HWY_INLINE void run(std::uint32_t packets, std::uint32_t& made) {
    packets &= clip_packets();
    if (packets == 0) return;
    prefetch_bytes(tops_, 0, kChunkSize * kChunkSize);
    // Two vectors of rays share one of 16-bit lanes, so the widest vectors take two packets at a time.
    if constexpr (kLanes == kPacketRays) packets = ((packets | packets >> 1) & 0x5555) * 3;
    for (const int packet : SetBits(packets & ~made)) rays_.make_rays(packet);
    made |= packets;

    for (const int packet : SetBits(kLanes == kPacketRays ? packets & 0x5555 : packets)) {
      for (int ray = packet * kPacketRays; ray < (packet + 1) * kPacketRays; ray += 2 * kLanes) find_slabs(ray);
    }
    // Each round tests one more slab for each vector that has any left, so that no test waits for the one before.
    while (waiting_ != 0) {
      const int count = std::exchange(waiting_, 0);
      hits_.tests += count;
      for (int i = 0; i < count; ++i) read_columns(queue_[i]);
      for (int i = 0; i < count; ++i) test_next_slab(queue_[i]);
    }
    if (stopped_ == 0) return;
    if constexpr (kGoal != Goal::any) {
      Target& target = hits_.targets.emplace_back();
      target.space = &space_;
      target.leaf = &leaf_;
      target.tier = static_cast<std::uint8_t>(leaf_.place.tier);
      target.is_marched = true;
    }
    for (const int packet : SetBits(stopped_)) update_farthest(hits_, packet);
    for (const int ray : VectorsOf(kGoal == Goal::nearest_point ? stopped_ : 0)) place_hits(ray);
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

  /// Holds what the rays have in common on one axis.
  struct Axis {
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

  HWY_INLINE Axis axis_of(int number) const {
    const Octant octant = rays_.octant();
    const int backward = octant.backward(number);
    const float corner = leaf_.corner[number];
    return {number,
            backward,
            corner,
            static_cast<float>(backward),
            static_cast<float>(1 - backward),
            corner + columns_.bounds[octant.near_plane(number)] * cell_size_,
            corner + columns_.bounds[octant.far_plane(number)] * cell_size_,
            number / 2 * kChunkShift,
            (2 * number + backward) << MarchedFace::kFaceShift};
  }

  /// Returns the t at which rays cross a plane that is given in cells. It is never minus zero, so it compares as an
  /// integer.
  HWY_INLINE Floats crossing(const Axis& axis, Floats cells, int ray) const {
    const Floats plane = hn::MulAdd(cells, splat(cell_size_), splat(axis.corner));
    return hn::MulAdd(plane - rays_.origin(axis.number, ray), rays_.inverse(axis.number, ray), splat(0.0f));
  }

  /// Returns the rays' position in cells.
  HWY_INLINE Floats position(const Axis& axis, Floats t, int ray) const {
    const Floats from_corner = rays_.origin(axis.number, ray) - splat(axis.corner);
    return hn::MulAdd(t, rays_.direction(axis.number, ray), from_corner) * splat(per_cell_);
  }

  /// Finds for each packet the span of t in which its beam meets any block. Returns the packets that have one.
  HWY_INLINE std::uint32_t clip_packets() {
    Planes<Aligned<float, ChunkColumns::kBlocks>> planes;
    const std::array corner{leaf_.corner.x, leaf_.corner.y, leaf_.corner.z};
    for (int number = 0; number < 6; ++number) {
      for (int first = 0; first < ChunkColumns::kBlocks; first += kLanes) {
        const Floats cells = load(columns_.block_planes[number][first]);
        store(hn::MulAdd(cells, splat(cell_size_), splat(corner[number % 3])), planes[number][first]);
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

  /// Describes a vector of rays by slab. Slabs are numbered in the order in which the rays reach them.
  struct Line {
    Floats start;  ///< The t at which a ray reaches slab 0.
    Ints slabs;    ///< A bit for each slab in which it may hit something.
  };

  HWY_INLINE Line line_of(int ray) const {
    const Floats depth = load(hits_.depth[ray]);
    Floats enter = splat(enter_[static_cast<unsigned>(ray) / kPacketRays]);
    Floats leave = hn::Min(splat(leave_[static_cast<unsigned>(ray) / kPacketRays]), depth);
    const auto clip = [&](const Axis& axis) HWY_ATTR {
      const Floats origin = rays_.origin(axis.number, ray);
      enter = hn::Max(enter, (splat(axis.near) - origin) * rays_.inverse(axis.number, ray));
      leave = hn::Min(leave, (splat(axis.far) - origin) * rays_.inverse(axis.number, ray));
    };
    clip(across_);
    clip(height_);
    const Floats start = crossing(along_, splat(along_.first_side * kChunkSize), ray);
    const Floats slabs_per_t = hn::Abs(rays_.direction(along_.number, ray)) * splat(per_cell_);
    const Floats first = hn::MulAdd(enter - start, slabs_per_t, splat(-0.5f - 2 * error_));
    const Floats last = hn::MulAdd(leave - start, slabs_per_t, splat(-0.5f + 2 * error_));
    const Lanes within = hn::And(first<splat(kChunkSize - 0.5f), last> splat(-0.5f));
    const auto slab = [](Floats value) HWY_ATTR {
      return low_bits(hn::Min(hn::Max(value, splat(0.0f)), splat(kChunkSize - 1.0f))) & splat(kChunkSize - 1);
    };
    return {start, only(hn::And(hn::And(enter <= leave, enter < depth), within), bit_span(slab(first), slab(last)))};
  }

  /// The conservative pass, for the two vectors of rays from `ray` on. It queues those that have slabs to test.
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
    keep_slabs(ray, below[0] & lines[0].slabs);
    keep_slabs(ray + kLanes, below[1] & lines[1].slabs);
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
      const Floats per_along = hn::Abs(rays_.inverse(along_.number, ray));
      const Floats across_step = rays_.direction(across_.number, ray) * per_along;
      const Floats height_step = rays_.direction(1, ray) * per_along;
      const Floats across = position(across_, lines[i].start, ray);
      store(across - splat(margin()), across_start_[ray]);
      store(across_step, across_step_[ray]);
      // The slack covers the rounding of 16 steps, and the unit by which a top falls short.
      const Floats steps = splat(static_cast<float>(slab) + (kFalls ? 1 + error_ : -error_));
      const Floats height =
          hn::MulAdd(steps, height_step, position(height_, lines[i].start, ray) - splat(0x1.4p-5f + 2 * error_));
      const Floats origin = (rays_.origin(1, ray) - splat(height_.corner)) * splat(per_cell_ * kHeightScale);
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

  HWY_INLINE float margin() const { return Course::margin(error_) * (across_.last_side - across_.first_side); }

  /// Returns a bit for each slab from `first` to `last` in which a ray may be below the top of a column that it
  /// crosses. `rays` are at the last, which is taken first so that it ends in the highest bit.
  HWY_INLINE Halves slabs_below_tops(const Fixed& rays, int first, int last) const {
    const auto same = [](int value) HWY_ATTR { return hn::Set(kHalves, static_cast<std::uint16_t>(value)); };
    const Halves aside = same(static_cast<int>(margin() * kAcrossScale));
    Halves entered = rays.across - aside;
    Halves left = rays.across + rays.across_step + aside;
    Halves height = rays.height;
    Halves found = same(0);
    const int flip = along_.backward * (kChunkSize - 1);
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

  HWY_INLINE void keep_slabs(int ray, Ints slabs) {
    store(slabs, slabs_[ray]);
    queue_[waiting_] = ray;
    waiting_ += hn::AllTrue(kInts, slabs == splat(0)) ? 0 : 1;
  }

  /// The moment at which rays pass from one column to the next.
  struct Passage {
    /// Whether a crossing of a horizontal plane at `other` comes later. Ties are broken in the order x, y, z.
    HWY_INLINE Lanes precedes(Floats other) const { return float_lanes(int_bits(other) > key); }

    Floats t;
    Ints key;  ///< The bits of t, less one unless the plane is one of Z. Before the ray's origin, it is -1.
    /// These are the cells of a column that lie at or above the rays then, and those that lie above.
    Ints from_layer;
    Ints over_layer;
  };

  /// `tie` is 0 in the lanes that cross a plane of Z, and -1 in the others.
  HWY_INLINE Passage passage_at(Floats t, Ints tie, int ray) const {
    Passage passage{t, hn::Max(int_bits(t) + tie, splat(-1)), {}, {}};
    const Floats height = position(height_, hn::Max(t, splat(0.0f)), ray);
    const Floats plane = hn::Round(hn::Min(hn::Max(height, splat(0.0f)), splat(float{kChunkSize})));
    const Lanes ahead = passage.precedes(crossing(height_, plane, ray));
    // Shifts must be shorter than a word.
    const Ints number = low_bits(plane) & splat(2 * kChunkSize - 1);
    const Ints from_plane = (splat(-1) << hn::ShiftRight<1>(number)) << (number - hn::ShiftRight<1>(number));
    const Ints from_below = hn::ShiftRight<1>(from_plane) | splat(std::numeric_limits<std::int32_t>::min());
    passage.from_layer = kFalls ? choose(ahead, from_plane, from_below) : choose(ahead, from_below, from_plane);
    passage.over_layer = kFalls ? choose(ahead, from_plane + from_plane, from_plane)
                                : choose(ahead, from_plane, from_plane + from_plane);
    return passage;
  }

  /// Describes the rays' way through one of the two columns of a slab.
  struct Stretch {
    Ints column;  ///< Its `column_number`.
    Ints solid;   ///< All its solid cells.
    Ints cells;   ///< Those that the rays pass through.
    Floats top;   ///< The top of its highest cell, if the chunk has drops.
  };

  HWY_INLINE Ints column_at(Ints row, Ints across) const {
    return hn::ShiftLeftSame(row, along_.column_shift) |
           hn::ShiftLeftSame(across & splat(kChunkSize - 1), across_.column_shift);
  }

  /// Finds the first slab that each ray from `ray` on has left, and reads its two columns. This is a loop of its own,
  /// so that the cache misses of many vectors overlap.
  HWY_INLINE void read_columns(int ray) {
    const Ints slab = lowest_bit(load(slabs_[ray]));
    const Ints row = slab ^ splat(along_.backward * (kChunkSize - 1));
    const Floats side =
        hn::Floor(hn::MulAdd(hn::ConvertTo(kFloats, slab), load(across_step_[ray]), load(across_start_[ray])));
    store(row, rows_[ray]);
    store(side, sides_[ray]);
    const auto* const words = reinterpret_cast<const std::int32_t*>(columns_.solid.data());
    const Ints across = nearest_int(side);
    store(hn::GatherIndex(kInts, words, column_at(row, across)), solid_[0][ray]);
    store(hn::GatherIndex(kInts, words, column_at(row, across + splat(1 - 2 * across_.backward))), solid_[1][ray]);
  }

  HWY_INLINE Stretch stretch_of(Ints row, Ints across, Ints solid, Lanes crossed, const Passage& in,
                                const Passage& out) const {
    const Ints passed = kFalls ? hn::AndNot(in.over_layer, out.from_layer) : hn::AndNot(out.over_layer, in.from_layer);
    const Lanes counts =
        hn::And(hn::And(crossed, float_lanes((across & splat(-kChunkSize)) == splat(0))), out.t >= splat(0.0f));
    return {column_at(row, across), solid, only(counts, solid & passed), splat(0.0f)};
  }

  /// Whether rays that reach the height of a top at `to_top` pass over it between two passages.
  static HWY_INLINE Lanes pass_over(Floats to_top, const Passage& in, const Passage& out) {
    return kFalls ? out.precedes(to_top) : hn::Not(in.precedes(to_top));
  }

  /// The exact pass, after `read_columns`.
  HWY_INLINE void test_next_slab(int ray) {
    const Ints slabs = load(slabs_[ray]);
    const Lanes idle = float_lanes(slabs == splat(0));
    const Ints row = load(rows_[ray]);
    const Floats side = load(sides_[ray]);
    const Floats enter = crossing(along_, hn::ConvertTo(kFloats, row) + splat(along_.first_side), ray);
    const Floats leave = crossing(along_, hn::ConvertTo(kFloats, row) + splat(along_.last_side), ray);
    const Floats turn = crossing(across_, side + splat(across_.last_side), ray);

    const Ints along_tie = splat(along_.number / 2 - 1);
    const Ints turn_key = int_bits(turn) + hn::Not(along_tie);
    const Lanes turns_before = float_lanes(int_bits(enter) > turn_key);
    const Lanes turns = float_lanes(int_bits(leave) > turn_key);
    const Lanes turns_within = hn::AndNot(turns_before, turns);
    const std::array passages{
        passage_at(enter, along_tie, ray),
        passage_at(hn::Min(hn::Max(turn, enter), leave), along_tie ^ only(turns_within, splat(-1)), ray),
        passage_at(leave, along_tie, ray)};

    const Ints across = nearest_int(side);
    const Ints next = across + splat(1 - 2 * across_.backward);
    std::array stretches{
        stretch_of(row, across, load(solid_[0][ray]), hn::Not(hn::Or(idle, turns_before)), passages[0], passages[1]),
        stretch_of(row, next, load(solid_[1][ray]), hn::AndNot(idle, turns), passages[1], passages[2])};
    if (columns_.has_drops) lower_tops(row, hn::Min(across, next), passages, stretches, ray);

    const Lanes done = stop_in(stretches, passages, turns_within, ray);
    keep_slabs(ray, only(hn::Not(done), slabs & (slabs - splat(1))));
  }

  /// Reads the tops of both columns, and empties a stretch that passes over a lowered one.
  HWY_INLINE void lower_tops(Ints row, Ints lesser, const std::array<Passage, 3>& passages,
                             std::array<Stretch, 2>& stretches, int ray) const {
    const Ints place = hn::ShiftLeft<kChunkShift>(row) + hn::Min(hn::Max(lesser, splat(-1)), splat(kChunkSize - 1));
    const Ints pair = hn::GatherOffset(kInts, reinterpret_cast<const std::int32_t*>(tops_), place);
    for (int i = 0; i < 2; ++i) {
      const Floats eighths = hn::ConvertTo(kFloats, hn::ShiftRightSame(pair, 8 * (i ^ across_.backward)) & splat(255));
      stretches[i].top = hn::MulAdd(eighths, splat(1.0f / Looks::kDropSteps), splat(1.0f / Looks::kDropSteps));
      const Lanes over = pass_over(crossing(height_, stretches[i].top, ray), passages[i], passages[i + 1]);
      stretches[i].cells = only(hn::Not(over), stretches[i].cells);
    }
  }

  /// Lowers the tops of the cells in `lanes`, which lie under an overhang and so are not in the height field.
  HWY_INLINE Floats lowered_under_overhangs(Lanes lanes, Ints cells, Floats tops) const {
    Aligned<std::uint32_t, kPacketRays> numbers;
    Aligned<float, kPacketRays> heights;
    store(hn::BitCast(kWords, cells), numbers[0]);
    store(tops, heights[0]);
    lower_cells(*leaf_.site->resident->looks, bits_of(lanes), numbers, heights);
    return load(heights[0]);
  }

  /// Records the first hit in the stretches. Returns the lanes that are done with the chunk.
  HWY_INLINE Lanes stop_in(std::array<Stretch, 2>& stretches, const std::array<Passage, 3>& passages, Lanes turns,
                           int ray) {
    Lanes done = lanes_of(0);
    // This repeats only if a ray starts inside a cell, or passes over a lowered one under an overhang.
    while (true) {
      const Lanes second = float_lanes(stretches[0].cells == splat(0));
      const auto pick = [&](Ints Stretch::* field)
                            HWY_ATTR { return choose(second, stretches[1].*field, stretches[0].*field); };
      const auto passage = [&](int i) HWY_ATTR {
        return Passage{hn::IfThenElse(second, passages[i + 1].t, passages[i].t),
                       choose(second, passages[i + 1].key, passages[i].key),
                       {},
                       {}};
      };
      const Ints cells = pick(&Stretch::cells);
      const Lanes none = float_lanes(cells == splat(0));
      const Ints layer = kFalls ? highest_bit(cells) : lowest_bit(cells);
      const Ints cell = hn::ShiftLeft<kChunkShift>(pick(&Stretch::column)) | layer;
      const Passage in = passage(0);
      const Floats bottom = hn::ConvertTo(kFloats, layer);
      Floats top = bottom + splat(1.0f);
      Lanes missed = none;
      if (columns_.has_drops) {
        const Ints above = pick(&Stretch::solid) & (splat(-2) << layer);
        const Lanes is_highest = float_lanes(above == splat(0));
        const Lanes is_open = float_lanes((above & (splat(2) << layer)) == splat(0));
        const Lanes overhung = hn::AndNot(hn::Or(none, is_highest), is_open);
        top = hn::IfThenElse(is_highest, hn::IfThenElse(second, stretches[1].top, stretches[0].top), top);
        if (HWY_UNLIKELY(!hn::AllFalse(kFloats, overhung))) {
          top = lowered_under_overhangs(overhung, cell, top);
          missed = hn::Or(missed, pass_over(crossing(height_, top, ray), in, passage(1)));
        }
      }
      const Floats to_layer = crossing(height_, kFalls ? top : bottom, ray);
      const Floats t = hn::Max(to_layer, in.t);
      missed = hn::Or(missed, t < splat(0.0f));
      const Ints side = choose(hn::And(second, turns), splat(across_.face), splat(along_.face));
      record(hn::AndNot(missed, t < load(hits_.depth[ray])), t,
             cell | choose(in.precedes(to_layer), splat(height_.face), side), ray);
      done = hn::Or(done, hn::Not(missed));

      const Lanes again = hn::AndNot(none, missed);
      if (HWY_LIKELY(hn::AllFalse(kFloats, again))) return done;
      const Ints bit = splat(1) << layer;
      stretches[0].cells = only(again, hn::AndNot(bit, stretches[0].cells));
      stretches[1].cells = only(again, hn::AndNot(only(second, bit), stretches[1].cells));
    }
  }

  static HWY_INLINE Ints coordinate(Ints face, int axis) {
    return hn::ShiftRightSame(face, MarchedFace::kShifts[axis]) & splat(kChunkSize - 1);
  }

  /// Returns one of three values for each `MarchedFace`, by its axis.
  static HWY_INLINE Floats by_axis(Ints face, Floats for_x, Floats for_y, Floats for_z) {
    const auto with_sign_of = [&](int bit) HWY_ATTR { return hn::BitCast(kFloats, hn::ShiftLeftSame(face, 31 - bit)); };
    return hn::IfNegativeThenElse(with_sign_of(MarchedFace::kFaceShift + 1), for_y,
                                  hn::IfNegativeThenElse(with_sign_of(MarchedFace::kFaceShift + 2), for_z, for_x));
  }

  HWY_INLINE void record(Lanes hit, Floats t, Ints face, int ray) {
    stopped_ |= (hn::AllFalse(kFloats, hit) ? 0u : 1u) << (static_cast<unsigned>(ray) / kPacketRays);
    if constexpr (kGoal == Goal::any) {
      store_if(hit, splat(0.0f), hits_.depth[ray]);
      if (HWY_LIKELY(leaf_.seams == 0)) return;
      const auto height = [&](int axis) HWY_ATTR {
        const int side = side_met(rays_, axis);
        const int outermost = (leaf_.seams >> (2 * axis + side) & 1) != 0 ? side * (kChunkSize - 1) : -1;
        return hn::IfThenElseZero(float_lanes(coordinate(face, axis) == splat(outermost)), splat(cell_size_));
      };
      store_if(hit, by_axis(face, height(0), height(1), height(2)), hits_.seam_height[ray]);
    } else {
      store_if(hit, t, hits_.depth[ray]);
      store_if(hit, splat(target_), hits_.face[ray]);
      store_if(hit, hn::BitCast(kWords, face), hits_.marched[ray]);
    }
  }

  /// Gives the hits in this chunk their normals, and their positions on their faces.
  HWY_INLINE void place_hits(int ray) {
    const Lanes hit = hn::RebindMask(kFloats, load(hits_.face[ray]) == splat(target_));
    const Ints face = hn::BitCast(kInts, load(hits_.marched[ray]));
    const Floats t = hn::IfThenElseZero(hit, load(hits_.depth[ray]));
    const auto within = [&](int axis, float corner) HWY_ATTR {
      const Floats at = position({.number = axis, .corner = corner}, t, ray);
      return at - hn::ConvertTo(kFloats, coordinate(face, axis));
    };
    const auto normal = [&](int axis) HWY_ATTR {
      return hn::BitCast(kFloats, splat(space_.normals[2 * axis + side_met(rays_, axis)]));
    };
    const Triples at{within(0, leaf_.corner.x), within(1, leaf_.corner.y), within(2, leaf_.corner.z)};
    store_if(hit, by_axis(face, at[kAxisU[0]], at[kAxisU[1]], at[kAxisU[2]]), hits_.u[ray]);
    store_if(hit, by_axis(face, at[kAxisV[0]], at[kAxisV[1]], at[kAxisV[2]]), hits_.v[ray]);
    store_if(hit, hn::BitCast(kWords, by_axis(face, normal(0), normal(1), normal(2))), hits_.normal[ray]);
  }

  PerPacket enter_;
  PerPacket leave_;
  PerRay<std::int32_t> slabs_;  ///< A bit for each slab that a ray must still be tested in.
  /// With these, rounding down gives the first of the two columns that a ray may cross in a slab.
  PerRay<float> across_start_;
  PerRay<float> across_step_;
  // `read_columns` leaves the slab's coordinate here, that of its first column, and the cells of both.
  PerRay<std::int32_t> rows_;
  PerRay<float> sides_;
  std::array<PerRay<std::int32_t>, 2> solid_;
  std::array<int, kTileRays / kLanes + 1> queue_;  ///< The first ray of each vector that has slabs left.
  int waiting_ = 0;
  std::uint32_t stopped_ = 0;  ///< A bit for each packet that has a new hit.
  Rays& rays_;
  const Space& space_;
  const ViewTree::Leaf& leaf_;
  const ChunkColumns& columns_;
  TileHits& hits_;
  const std::uint8_t* const tops_;
  const float cell_size_;
  const float per_cell_;
  const float error_;
  const Axis along_;
  const Axis across_;
  const Axis height_;
  const std::uint32_t target_;
};

#endif

}  // namespace cairn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
