// Binary greedy meshing: merges each row of faces into runs, and equal runs of adjacent rows into quads. Compiled once
// for each target.

#if defined(CAIRN_MESH_MERGING_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAIRN_MESH_MERGING_INL
#undef CAIRN_MESH_MERGING_INL
#else
#define CAIRN_MESH_MERGING_INL
#endif

#include <utility>

#include "mesh/words-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cairn::HWY_NAMESPACE::inline meshing {

HWY_INLINE bool is_empty_row(const Columns& columns, int row) {
  Words any = hn::Zero(kWords);
  for (int x = 0; x < kChunkSize; x += kLanes) any = any | load(columns, row + x);
  return none(any);
}

template <int Distance>
HWY_INLINE void swap_blocks(Words& low, Words& high) {
  constexpr std::uint32_t kLowBlocks = 0xFFFFFFFFu / ((1u << Distance) + 1);
  const Words differ = (hn::ShiftRight<Distance>(low) ^ high) & hn::Set(kWords, kLowBlocks);
  low = low ^ hn::ShiftLeft<Distance>(differ);
  high = high ^ differ;
}

/// Does two steps of a bit-matrix transposition, on four rows in registers.
template <int Distance>
HWY_INLINE void swap_twice(const Columns& from, Columns& to, int at) {
  constexpr int kStep = Distance * kChunkSize;
  Words a = load(from, at);
  Words b = load(from, at + kStep);
  Words c = load(from, at + 2 * kStep);
  Words d = load(from, at + 3 * kStep);
  swap_blocks<2 * Distance>(a, c);
  swap_blocks<2 * Distance>(b, d);
  swap_blocks<Distance>(a, b);
  swap_blocks<Distance>(c, d);
  store(a, to, at);
  store(b, to, at + kStep);
  store(c, to, at + 2 * kStep);
  store(d, to, at + 3 * kStep);
}

/// Swaps Y and Z by transposing a matrix of 32x32 bits in each lane.
inline void transpose(const Columns& from, Columns& to) {
  for (int at = 0; at < 8 * kChunkSize; at += kLanes) swap_twice<8>(from, to, at);
  for (int block = 0; block < kChunkColumns; block += 8 * kChunkSize) {
    for (int at = 0; at < 2 * kChunkSize; at += kLanes) swap_twice<2>(to, to, block + at);
  }
  for (int row = 0; row < kChunkColumns; row += 2 * kChunkSize) {
    for (int at = row; at < row + kChunkSize; at += kLanes) {
      Words low = load(to, at);
      Words high = load(to, at + kChunkSize);
      swap_blocks<1>(low, high);
      store(low, to, at);
      store(high, to, at + kChunkSize);
    }
  }
}

/// For each mask of eight lanes, the indices of its set lanes in order, a byte each.
inline constexpr auto kLaneLists = [] {
  std::array<std::uint64_t, 256> lists{};
  for (std::size_t set = 1; set < lists.size(); ++set) {
    lists[set] = lists[set & (set - 1)] << 8 | static_cast<std::uint64_t>(first_set_bit(set));
  }
  return lists;
}();

/// Left-packs the lanes where a vector is not 0. Highway's own `Compress` copies its table at each call.
class LeftPacker {
 public:
  HWY_INLINE explicit LeftPacker(Words wanted) {
    std::array<std::uint8_t, 8> bits;
    hn::StoreMaskBits(kWords, wanted == hn::Zero(kWords), bits.data());
    const std::uint32_t set = bits[0] ^ ((1u << kLanes) - 1);
    order_ = widen(&kLaneLists[set], 0);
    count_ = hwy::PopCount(set);
  }

  /// Writes a whole vector, of which the first `count` lanes matter.
  HWY_INLINE void store(Words words, std::uint32_t* to) const {
    hn::StoreU(hn::TableLookupLanes(words, hn::IndicesFromVec(kWords, order_)), kWords, to);
  }
  HWY_INLINE std::size_t count() const { return count_; }

 private:
  Words order_;
  std::size_t count_;
};

/// Faces to merge, as rows of bits.
struct Layers {
  const Columns& faces;
  const Columns& along;   ///< Which faces may merge with the next of their row.
  const Columns& across;  ///< Which faces may merge with the one in the next row.
};

/// How many words apart the rows of one layer are.
constexpr int row_step(int axis) { return axis == 0 ? kChunkSize : 1; }

/// Marks, at its last face, each run that repeats one of the row before. Every other run starts a quad. Lists the rows
/// that have such runs, and returns how many there are.
template <int Step, bool Limited>
std::size_t find_runs(const Layers layers, MergeScratch& scratch) {
  std::size_t count = 0;
  for (int row = 0; row < kChunkColumns; row += kChunkSize) {
    if (is_empty_row(layers.faces, row)) {
      for (int x = 0; x < kChunkSize; x += kLanes) store(hn::Zero(kWords), scratch.repeats, row + x);
      continue;
    }
    for (int x = 0; x < kChunkSize; x += kLanes) {
      const int at = row + x;
      const Words faces = load(layers.faces, at);
      Words before = load(layers.faces, at - Step);
      if (Step == 1 && x == 0) before = before & has_neighbor(0, -1);
      Words linked = faces & hn::ShiftRight<1>(faces);
      Words linked_before = before & hn::ShiftRight<1>(before);
      Words alike = faces & before;
      if constexpr (Limited) {
        linked = linked & load(layers.along, at);
        linked_before = linked_before & load(layers.along, at - Step);
        alike = alike & load(layers.across, at - Step);
      }
      const Words unlike = linked ^ linked_before;
      alike = without(alike, unlike | (unlike + unlike));
      const Words starts = without(faces, linked + linked);
      const Words ends = without(faces, linked);
      // A carry from a run's start reaches its end only if all the faces between are alike.
      const Words repeats = ((alike & linked) + starts) & ends & alike;
      store(repeats, scratch.repeats, at);
      const LeftPacker packer(ends ^ repeats);
      packer.store(hn::Iota(kWords, 0) + splat(at), scratch.rows.data() + count);
      packer.store(starts, scratch.starts.data() + count);
      packer.store(ends ^ repeats, scratch.ends.data() + count);
      count += packer.count();
    }
  }
  return count;
}

/// Returns the sign and exponent of each word as a float: 127 plus the index of its highest bit, unless rounding
/// carries.
HWY_INLINE Words exponent(Words words) {
  const auto floats = hn::ConvertTo(hn::Rebind<float, decltype(kWords)>(), hn::BitCast(kInts, words));
  return hn::ShiftRight<23>(hn::BitCast(kWords, floats));
}
HWY_INLINE Words place_of_only_bit(Words words) { return (exponent(words) + splat(1)) & splat(31); }
HWY_INLINE Words place_of_highest_bit(Words words) {
  const Words spaced = without(words, hn::ShiftRight<1>(words));
  return hn::Max(exponent(hn::ShiftRight<1>(spaced)), splat(126)) - splat(126);
}

/// Returns `Quad::place` for runs in the rows `at`, without the face and the extent across rows.
template <int Axis>
HWY_INLINE Words place_of(Words at, Words first, Words last) {
  const Words reach = hn::ShiftLeft<(Axis == 2 ? Quad::kHeightShift : Quad::kWidthShift)>(last - first);
  if constexpr (Axis == 1) return reach | hn::ShiftLeft<10>(first) | at;
  return reach | hn::ShiftLeft<5>(without(at, splat(31)) | first) | (at & splat(31));
}

/// Each round takes one run from every listed row, a row to a lane, and drops the rows that have no more. So no branch
/// depends on the voxels until the last step, which follows only the quads that span several rows.
template <int Axis>
std::size_t make_quads(std::size_t rows, Face face, MergeScratch& scratch) {
  constexpr int kStep = row_step(Axis);
  const std::uint32_t* repeats = scratch.repeats.data() + kStep;
  for (std::size_t i = 0; i < rows; ++i) scratch.going_on.data()[i] = repeats[scratch.rows.data()[i]];
  const Words face_bits = splat(static_cast<int>(face) << Quad::kFaceShift);
  std::size_t count = 0;
  std::size_t tall_count = 0;
  while (rows != 0) {
    hn::StoreU(hn::Zero(kWords), kWords, scratch.ends.data() + rows);
    std::size_t kept = 0;
    for (int i = 0; i < static_cast<int>(rows); i += kLanes) {
      const Words at = load(scratch.rows, i);
      const Words starts = load(scratch.starts, i);
      const Words ends = load(scratch.ends, i);
      const Words going_on = load(scratch.going_on, i);
      const Words below = ends - splat(1);
      const Words end = without(ends, below);
      const Words last = place_of_only_bit(end);
      const Words first = place_of_highest_bit(starts & (ends ^ below));
      hn::StoreU(place_of<Axis>(at, first, last) | face_bits, kWords, &scratch.places[count + i]);

      const LeftPacker tall(end & going_on);
      const Words number = hn::Iota(kWords, 0) + splat(static_cast<int>(count) + i);
      tall.store(hn::ShiftLeft<15>(number) | hn::ShiftLeft<5>(at) | last, &scratch.tall[tall_count]);
      tall_count += tall.count();

      const LeftPacker left(ends & below);
      left.store(at, scratch.rows.data() + kept);
      left.store(starts, scratch.starts.data() + kept);
      left.store(ends & below, scratch.ends.data() + kept);
      left.store(going_on, scratch.going_on.data() + kept);
      kept += left.count();
    }
    count += std::exchange(rows, kept);
  }
  for (const std::uint32_t quad : std::span(scratch.tall).first(tall_count)) {
    const std::uint32_t end = 1u << quad % kChunkSize;
    const std::uint32_t* row = repeats + quad % kChunkCells / kChunkSize;
    std::uint32_t reach = 1;
    for (row += kStep; (*row & end) != 0; row += kStep) ++reach;
    scratch.places[quad >> 15] |= reach << (Axis == 2 ? Quad::kWidthShift : Quad::kHeightShift);
  }
  return count;
}

template <int Axis>
std::size_t merge_layers(const Layers layers, bool limited, Face face, MergeScratch& scratch) {
  constexpr int kStep = row_step(Axis);
  return make_quads<Axis>(limited ? find_runs<kStep, true>(layers, scratch) : find_runs<kStep, false>(layers, scratch),
                          face, scratch);
}

inline std::span<const std::uint32_t> merge_faces_kernel(const Columns& faces, Face face, const AxisColumns* mergeable,
                                                         MergeScratch& scratch) {
  const bool limited = mergeable != nullptr;
  const auto part = [&](int axis) -> const Columns& { return limited ? (*mergeable)[axis] : faces; };
  const std::span<const std::uint32_t> places = scratch.places;
  const int axis = static_cast<int>(face) / 2;
  if (axis == 0) return places.first(merge_layers<0>({faces, part(1), part(2)}, limited, face, scratch));
  if (axis == 2) return places.first(merge_layers<2>({faces, part(1), part(0)}, limited, face, scratch));
  int row = 0;
  while (row < kChunkColumns && is_empty_row(faces, row)) row += kChunkSize;
  if (row == kChunkColumns) return {};
  transpose(faces, scratch.faces);
  if (limited && std::exchange(scratch.transposed_from, mergeable) != mergeable) {
    transpose(part(2), scratch.along);
    transpose(part(0), scratch.across);
  }
  return places.first(merge_layers<1>({scratch.faces, scratch.along, scratch.across}, limited, face, scratch));
}

}  // namespace cairn::HWY_NAMESPACE::inline meshing
HWY_AFTER_NAMESPACE();

#endif
