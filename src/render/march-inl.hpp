// Traverses a chunk whose cells are about as small as pixels, where a patch would serve only a ray or two. Compiled
// once for each target with vectors of 256 bits or more.
//
// slabs-inl.hpp finds the slabs of columns in which a ray may hit something. The exact pass here tests only those slabs
// against the columns' bits. It orders the crossings of planes as a 3D DDA does, so its hits are those of the patches,
// bit for bit.

#if defined(CAIRN_RENDER_MARCH_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAIRN_RENDER_MARCH_INL
#undef CAIRN_RENDER_MARCH_INL
#else
#define CAIRN_RENDER_MARCH_INL
#endif

#include "render/slabs-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cairn::HWY_NAMESPACE {

/// Cells up to this many pixels wide are marched through.
inline constexpr float kWidestMarchedCell = 1.3f;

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
        error_(error),
        axes_(rays, leaf, columns, along),
        target_(static_cast<std::uint32_t>(64 * hits.targets.size())) {}

  /// `made` has a bit for each packet whose rays have been generated.
  HWY_INLINE void run(std::uint32_t packets, std::uint32_t& made) {
    SlabFinder<Rays, kFalls> finder(axes_, columns_, error_, hits_, queue_);
    packets &= finder.clip_packets(leaf_);
    if (packets == 0) return;
    prefetch_bytes(tops_, 0, kChunkSize * kChunkSize);
    // Two vectors of rays share one of 16-bit lanes, so the widest vectors take two packets at a time.
    if constexpr (kLanes == kPacketRays) packets = ((packets | packets >> 1) & 0x5555) * 3;
    for (const int packet : SetBits(packets & ~made)) rays_.make_rays(packet);
    made |= packets;

    for (const int packet : SetBits(kLanes == kPacketRays ? packets & 0x5555 : packets)) {
      for (int ray = packet * kPacketRays; ray < (packet + 1) * kPacketRays; ray += 2 * kLanes) finder.find_slabs(ray);
    }
    // Each round tests one more slab for each vector that has any left, so that no test waits for the one before.
    while (queue_.waiting != 0) {
      const int count = std::exchange(queue_.waiting, 0);
      hits_.tests += count;
      for (int i = 0; i < count; ++i) read_columns(queue_.vectors[i]);
      for (int i = 0; i < count; ++i) test_next_slab(queue_.vectors[i]);
    }
    if (stopped_ == 0) return;
    if constexpr (kGoal != Goal::any) {
      Target& target = hits_.targets.emplace_back();
      target.space = &space_;
      target.leaf = &leaf_;
      target.tier = static_cast<std::uint8_t>(leaf_.place.tier);
      target.is_marched = true;
    }
    update_farthest(hits_, stopped_);
    for (const int ray : VectorsOf(kGoal == Goal::nearest_point ? stopped_ : 0)) place_hits(ray);
  }

 private:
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
    const Floats height = axes_.position(axes_.height, hn::Max(t, splat(0.0f)), ray);
    const Floats plane = hn::Round(hn::Min(hn::Max(height, splat(0.0f)), splat(float{kChunkSize})));
    const Lanes ahead = passage.precedes(axes_.crossing(axes_.height, plane, ray));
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
    return hn::ShiftLeftSame(row, axes_.along.column_shift) |
           hn::ShiftLeftSame(across & splat(kChunkSize - 1), axes_.across.column_shift);
  }

  /// Finds the first slab that each ray from `ray` on has left, and reads its two columns. This is a loop of its own,
  /// so that the cache misses of many vectors overlap.
  HWY_INLINE void read_columns(int ray) {
    const Ints slab = lowest_bit(load(queue_.slabs[ray]));
    const Ints row = slab ^ splat(axes_.along.backward * (kChunkSize - 1));
    const Floats side = hn::Floor(
        hn::MulAdd(hn::ConvertTo(kFloats, slab), load(queue_.across_step[ray]), load(queue_.across_start[ray])));
    store(row, rows_[ray]);
    store(side, sides_[ray]);
    const auto* const words = reinterpret_cast<const std::int32_t*>(columns_.solid.data());
    const Ints across = nearest_int(side);
    store(hn::GatherIndex(kInts, words, column_at(row, across)), solid_[0][ray]);
    store(hn::GatherIndex(kInts, words, column_at(row, across + splat(1 - 2 * axes_.across.backward))), solid_[1][ray]);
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
    const Ints slabs = load(queue_.slabs[ray]);
    const Lanes idle = float_lanes(slabs == splat(0));
    const Ints row = load(rows_[ray]);
    const Floats side = load(sides_[ray]);
    const Floats enter = axes_.crossing(axes_.along, hn::ConvertTo(kFloats, row) + splat(axes_.along.first_side), ray);
    const Floats leave = axes_.crossing(axes_.along, hn::ConvertTo(kFloats, row) + splat(axes_.along.last_side), ray);
    const Floats turn = axes_.crossing(axes_.across, side + splat(axes_.across.last_side), ray);

    const Ints along_tie = splat(axes_.along.number / 2 - 1);
    const Ints turn_key = int_bits(turn) + hn::Not(along_tie);
    const Lanes turns_before = float_lanes(int_bits(enter) > turn_key);
    const Lanes turns = float_lanes(int_bits(leave) > turn_key);
    const Lanes turns_within = hn::AndNot(turns_before, turns);
    const std::array passages{
        passage_at(enter, along_tie, ray),
        passage_at(hn::Min(hn::Max(turn, enter), leave), along_tie ^ only(turns_within, splat(-1)), ray),
        passage_at(leave, along_tie, ray)};

    const Ints across = nearest_int(side);
    const Ints next = across + splat(1 - 2 * axes_.across.backward);
    std::array stretches{
        stretch_of(row, across, load(solid_[0][ray]), hn::Not(hn::Or(idle, turns_before)), passages[0], passages[1]),
        stretch_of(row, next, load(solid_[1][ray]), hn::AndNot(idle, turns), passages[1], passages[2])};
    if (columns_.has_drops) lower_tops(row, hn::Min(across, next), passages, stretches, ray);

    const Lanes done = stop_in(stretches, passages, turns_within, ray);
    queue_.keep(ray, only(hn::Not(done), slabs & (slabs - splat(1))));
  }

  /// Reads the tops of both columns, and empties a stretch that passes over a lowered one.
  HWY_INLINE void lower_tops(Ints row, Ints lesser, const std::array<Passage, 3>& passages,
                             std::array<Stretch, 2>& stretches, int ray) const {
    const Ints place = hn::ShiftLeft<kChunkShift>(row) + hn::Min(hn::Max(lesser, splat(-1)), splat(kChunkSize - 1));
    const Ints pair = hn::GatherOffset(kInts, reinterpret_cast<const std::int32_t*>(tops_), place);
    for (int i = 0; i < 2; ++i) {
      const Floats eighths =
          hn::ConvertTo(kFloats, hn::ShiftRightSame(pair, 8 * (i ^ axes_.across.backward)) & splat(255));
      stretches[i].top = hn::MulAdd(eighths, splat(1.0f / Looks::kDropSteps), splat(1.0f / Looks::kDropSteps));
      const Lanes over = pass_over(axes_.crossing(axes_.height, stretches[i].top, ray), passages[i], passages[i + 1]);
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
          missed = hn::Or(missed, pass_over(axes_.crossing(axes_.height, top, ray), in, passage(1)));
        }
      }
      const Floats to_layer = axes_.crossing(axes_.height, kFalls ? top : bottom, ray);
      const Floats t = hn::Max(to_layer, in.t);
      missed = hn::Or(missed, t < splat(0.0f));
      const Ints side = choose(hn::And(second, turns), splat(axes_.across.face), splat(axes_.along.face));
      record(hn::AndNot(missed, t < load(hits_.depth[ray])), t,
             cell | choose(in.precedes(to_layer), splat(axes_.height.face), side), ray);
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
        return hn::IfThenElseZero(float_lanes(coordinate(face, axis) == splat(outermost)), splat(axes_.cell_size));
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
      const Floats at = axes_.position({.number = axis, .corner = corner}, t, ray);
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

  SlabQueue queue_;
  // `read_columns` leaves the slab's coordinate here, that of its first column, and the cells of both.
  PerRay<std::int32_t> rows_;
  PerRay<float> sides_;
  std::array<PerRay<std::int32_t>, 2> solid_;
  std::uint32_t stopped_ = 0;  ///< A bit for each packet that has a new hit.
  Rays& rays_;
  const Space& space_;
  const ViewTree::Leaf& leaf_;
  const ChunkColumns& columns_;
  TileHits& hits_;
  const std::uint8_t* const tops_;
  const float error_;
  const SlabAxes<Rays> axes_;
  const std::uint32_t target_;
};

#endif

}  // namespace cairn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
