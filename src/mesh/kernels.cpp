#include "mesh/kernels.hpp"

#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "mesh/kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cairn::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// A vector holds up to one row of a brick's columns.
constexpr hn::CappedTag<std::uint32_t, kBrickSize> kWords;
constexpr hn::Rebind<std::uint8_t, decltype(kWords)> kBytes;
constexpr hn::RebindToSigned<decltype(kWords)> kInts;
constexpr int kLanes = static_cast<int>(hn::MaxLanes(kWords));
using Words = hn::Vec<decltype(kWords)>;

HWY_INLINE Words splat(int value) { return hn::Set(kWords, static_cast<std::uint32_t>(value)); }
HWY_INLINE Words load(const Columns& columns, int at) { return hn::LoadU(kWords, columns.data() + at); }
HWY_INLINE void store(Words words, Columns& columns, int at) { hn::Store(words, kWords, columns.data() + at); }
HWY_INLINE Words without(Words words, Words others) { return hn::AndNot(others, words); }
HWY_INLINE bool none(Words words) { return hn::AllTrue(kWords, words == hn::Zero(kWords)); }

/// Columns of a brick's mask, a byte each.
HWY_INLINE Words widen(const std::uint64_t* mask, int at) {
  return hn::PromoteTo(kWords, hn::LoadU(kBytes, reinterpret_cast<const std::uint8_t*>(mask) + at));
}

/// The `column_number` of column `at` of a brick.
HWY_INLINE int column_of(int brick, int at) { return (brick & 12) * 64 + (brick & 3) * 8 + (at & 56) * 4 + (at & 7); }

/// All ones for each x whose neighbour at x + `step` is in the chunk.
HWY_INLINE Words has_neighbor(int x, int step) {
  const Words beside = hn::Iota(kWords, static_cast<std::uint32_t>(x + step));
  return hn::VecFromMask(kWords, hn::ShiftRight<kChunkShift>(beside) == hn::Zero(kWords));
}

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

/// Two steps of a transposition, on four rows in registers.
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

/// Swaps Y and Z: a matrix of 32x32 bits in each lane.
void transpose(const Columns& from, Columns& to) {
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

/// For each set of eight lanes, its members in order, a byte each.
constexpr auto kLaneLists = [] {
  std::array<std::uint64_t, 256> lists{};
  for (std::size_t set = 1; set < lists.size(); ++set) {
    lists[set] = lists[set & (set - 1)] << 8 | static_cast<std::uint64_t>(__builtin_ctzll(set));
  }
  return lists;
}();

/// Moves the lanes where a vector is not 0 to the front. Highway's own `Compress` copies its table at each call.
class Packer {
 public:
  HWY_INLINE explicit Packer(Words wanted) {
    std::array<std::uint8_t, 8> bits;
    hn::StoreMaskBits(kWords, wanted == hn::Zero(kWords), bits.data());
    const std::uint32_t set = bits[0] ^ ((1u << kLanes) - 1);
    order_ = widen(&kLaneLists[set], 0);
    count_ = __builtin_popcount(set);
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
  const Columns& across;  ///< Which may merge with that of the next row.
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
      const Packer packer(ends ^ repeats);
      packer.store(hn::Iota(kWords, 0) + splat(at), scratch.rows.data() + count);
      packer.store(starts, scratch.starts.data() + count);
      packer.store(ends ^ repeats, scratch.ends.data() + count);
      count += packer.count();
    }
  }
  return count;
}

/// The exponent of each word as a float, over its sign: 127 plus the place of its highest bit, unless rounding carries.
HWY_INLINE Words exponent(Words words) {
  const auto floats = hn::ConvertTo(hn::Rebind<float, decltype(kWords)>(), hn::BitCast(kInts, words));
  return hn::ShiftRight<23>(hn::BitCast(kWords, floats));
}
HWY_INLINE Words place_of_only_bit(Words words) { return (exponent(words) + splat(1)) & splat(31); }
HWY_INLINE Words place_of_highest_bit(Words words) {
  const Words spaced = without(words, hn::ShiftRight<1>(words));
  return hn::Max(exponent(hn::ShiftRight<1>(spaced)), splat(126)) - splat(126);
}

/// `Quad::place` for runs in the rows `at`, but for the face and the reach across rows.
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

      const Packer tall(end & going_on);
      const Words number = hn::Iota(kWords, 0) + splat(static_cast<int>(count) + i);
      tall.store(hn::ShiftLeft<15>(number) | hn::ShiftLeft<5>(at) | last, &scratch.tall[tall_count]);
      tall_count += tall.count();

      const Packer left(ends & below);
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

HWY_INLINE Words plain(Words bits) {
  const Words tag = splat(static_cast<int>(Voxel::derived({}).bits() >> 24));
  return bits | hn::ShiftLeft<24>(hn::VecFromMask(kWords, hn::ShiftRight<24>(bits) == tag));
}

/// A brick's values, with room for a vector past the last.
using ValueList = std::array<std::uint32_t, kBrickCells + kBrickSize>;

/// Reads no further than the spare word that ends a chunk.
HWY_INLINE void read_palette(const std::uint64_t* record, const BrickHeader& head, ValueList& palette) {
  const int count = 2 * (head.indices - head.palette);
  const auto* entries = reinterpret_cast<const std::uint32_t*>(record + head.palette);
  for (int i = 0; i < count; i += kLanes) {
    const int at = std::min(i, count + 2 - kLanes);
    if (at < 0) {
      std::memcpy(palette.data(), entries, 4 * sizeof(std::uint32_t));
      hn::StoreU(plain(hn::LoadU(kWords, palette.data())), kWords, palette.data());
    } else {
      hn::StoreU(plain(hn::LoadU(kWords, entries + at)), kWords, &palette[at]);
    }
  }
}

constexpr auto kOneBit = [] {
  std::array<std::uint32_t, kChunkSize> bits{};
  for (int place = 0; place < kChunkSize; ++place) bits[place] = 1u << place;
  return bits;
}();

/// Where each cell of one of a brick's words is among `CellValues`.
constexpr auto kCellOffsets = [] {
  std::array<std::uint8_t, 64> offsets{};
  for (int cell = 0; cell < 64; ++cell)
    offsets[cell] = static_cast<std::uint8_t>(chunk_cell_number(cell_position(cell)));
  return offsets;
}();

/// Reads the `wanted` detail cells of a brick into `values`, which points at its first cell.
template <bool Direct>
HWY_INLINE void read_details(const std::uint64_t* record, const BrickHeader& head, const BrickMask& wanted,
                             std::uint32_t* HWY_RESTRICT values) {
  ValueList palette;
  read_palette(record, head, palette);
  const auto* indices = reinterpret_cast<const std::uint8_t*>(record + head.indices);
  const std::size_t width = Direct ? 1 : head.index_bits;
  const std::uint32_t all = (1u << width) - 1;
  const auto value_at = [&](std::size_t bit) HWY_ATTR {
    if constexpr (Direct) return palette[bit];
    std::uint32_t window = 0;
    std::memcpy(&window, indices + bit / 8, sizeof window);
    return palette[window >> (bit % 8) & all];
  };
  std::size_t bit = 0;
  for (int z = 0; z < kBrickSize; ++z, values += kChunkColumns) {
    const std::uint64_t details = record[head.detail + z];
    if ((details & ~wanted.words[z]) == 0) {
      for (std::uint64_t left = details; left != 0; left &= left - 1, bit += width) {
        values[kCellOffsets[__builtin_ctzll(left)]] = value_at(bit);
      }
      continue;
    }
    for (std::uint64_t left = details & wanted.words[z]; left != 0; left &= left - 1) {
      values[kCellOffsets[__builtin_ctzll(left)]] =
          value_at(bit + width * __builtin_popcountll(details & ~left & (left - 1)));
    }
    bit += width * __builtin_popcountll(details);
  }
}

/// Removes the faces on one `side` that touch `mask`, which is of the neighbour's brick with this number.
HWY_INLINE void hide_behind(Columns& faces, Face side, int number, const std::uint64_t* mask) {
  const int axis = static_cast<int>(side) / 2;
  const bool upper = static_cast<int>(side) % 2 == 1;
  const int own = upper ? kChunkSize - 1 : 0;
  const int theirs = upper ? 0 : kBrickSize - 1;
  const Vec3i corner = child_position(number) * kBrickSize;
  if (axis == 0) {
    for (int z = 0; z < kBrickSize; ++z) {
      faces[column_number(own, corner.z + z)] &=
          ~((static_cast<std::uint32_t>(mask[z] >> 8 * theirs) & 0xFF) << corner.y);
    }
  } else if (axis == 1) {
    for (int at = 0; at < 64; at += kLanes) {
      const Words hidden = upper ? hn::ShiftLeft<31>(widen(mask, at)) : hn::ShiftRight<7>(widen(mask, at));
      store(without(load(faces, column_of(number, at)), hidden), faces, column_of(number, at));
    }
  } else {
    for (int x = 0; x < kBrickSize; x += kLanes) {
      const int at = column_number(corner.x + x, own);
      store(without(load(faces, at), hn::ShiftLeftSame(widen(mask, 8 * theirs + x), corner.y)), faces, at);
    }
  }
}

}  // namespace

bool read_layer_kernel(const Chunk& chunk, Layer layer, Columns& cells) {
  bool mixed = false;
  for (int stack = 0; stack < 16; ++stack) {
    std::array<const std::uint64_t*, 4> masks{};
    for (int y = 0; y < 4; ++y) {
      const Brick brick = chunk.brick(16 * y + stack);
      masks[y] = brick.words(layer);
      mixed |= brick.words(Layer::visible) != brick.words(Layer::opaque);
    }
    for (int at = 0; at < 64; at += kLanes) {
      store(widen(masks[0], at) | hn::ShiftLeft<8>(widen(masks[1], at)) | hn::ShiftLeft<16>(widen(masks[2], at)) |
                hn::ShiftLeft<24>(widen(masks[3], at)),
            cells, column_of(stack, at));
    }
  }
  return mixed;
}

void find_faces_kernel(const Columns& drawn, const Columns& opaque, FaceColumns& faces) {
  for (int row = 0; row < kChunkColumns; row += kChunkSize) {
    for (int x = 0; x < kChunkSize; x += kLanes) {
      const int at = row + x;
      const Words cells = load(drawn, at);
      store(without(cells, load(opaque, at - 1) & has_neighbor(x, -1)), faces[0], at);
      store(without(cells, load(opaque, at + 1) & has_neighbor(x, 1)), faces[1], at);
      store(without(cells, hn::ShiftLeft<1>(load(opaque, at))), faces[2], at);
      store(without(cells, hn::ShiftRight<1>(load(opaque, at))), faces[3], at);
      store(without(cells, load(opaque, at - kChunkSize)), faces[4], at);
      store(without(cells, load(opaque, at + kChunkSize)), faces[5], at);
    }
  }
}

std::uint64_t hide_side_kernel(Columns& faces, Face side, const Chunk& beyond) {
  std::uint64_t mixed = 0;
  for (std::uint64_t left = beyond.is_air() ? 0 : bricks_touching(side); left != 0; left &= left - 1) {
    const int number = __builtin_ctzll(left);
    const Brick brick = beyond.brick(number);
    if (brick.is_air()) continue;
    if (brick.words(Layer::opaque) != brick.words(Layer::visible)) mixed |= left & -left;
    hide_behind(faces, side, number, brick.words(Layer::opaque));
  }
  return mixed;
}

void gather_bricks_kernel(std::span<const Columns> sets, BrickCells& cells) {
  cells.bricks = 0;
  for (int stack = 0; stack < 16; ++stack) {
    alignas(64) std::array<std::uint32_t, 64> columns;
    Words any = hn::Zero(kWords);
    for (int at = 0; at < 64; at += kLanes) {
      Words all = hn::Zero(kWords);
      for (const Columns& set : sets) all = all | load(set, column_of(stack, at));
      hn::Store(all, kWords, &columns[at]);
      any = any | all;
    }
    for (int y = 0; y < 4; ++y) {
      if (none(any & hn::Set(kWords, 0xFFu << 8 * y))) continue;
      cells.bricks |= std::uint64_t{1} << (16 * y + stack);
      auto* bytes = reinterpret_cast<std::uint8_t*>(cells.masks[16 * y + stack].words.data());
      for (int at = 0; at < 64; ++at) bytes[at] = static_cast<std::uint8_t>(columns[at] >> 8 * y);
    }
  }
}

std::uint64_t read_values_kernel(const Chunk& chunk, const BrickCells& cells, CellValues& values) {
  std::uint64_t uncolored = 0;
  for (std::uint64_t left = cells.bricks; left != 0; left &= left - 1) {
    const int number = __builtin_ctzll(left);
    const Brick brick = chunk.brick(number);
    const BrickMask& wanted = cells.masks[number];
    std::uint32_t* first = &values.bits[chunk_cell_number(child_position(number) * kBrickSize)];
    const bool shows_fill = !(wanted & ~brick.detail()).none();
    if (shows_fill) {
      const Words fill = plain(hn::Set(kWords, brick.fill().bits()));
      for (int z = 0; z < kBrickSize; ++z) {
        for (int at = 0; at < 64; at += kLanes)
          hn::Store(fill, kWords, first + chunk_cell_number({at & 7, at >> 3, z}));
      }
    }
    if ((shows_fill && brick.fill().is_uncolored()) || brick.has_uncolored_detail()) uncolored |= left & -left;
    if (brick.is_uniform()) continue;
    const std::uint64_t* record = brick.record().data();
    BrickHeader head;
    std::memcpy(&head, record, sizeof head);
    if (head.index_bits == BrickHeader::kDirect) {
      read_details<true>(record, head, wanted, first);
    } else {
      read_details<false>(record, head, wanted, first);
    }
  }
  return uncolored;
}

void compare_values_kernel(const CellValues& values, const BrickCells& cells, AxisColumns& equal) {
  for (int stack = 0; stack < 16; ++stack) {
    for (int at = 0; at < 64; at += kLanes) {
      std::uint32_t levels = 0;
      for (int y = 0; y < 4; ++y) {
        const int number = 16 * y + stack;
        levels |= (cells.bricks >> number & 1) != 0 ? fold_bytes(cells.masks[number].words[at / 8]) << 8 * y : 0;
      }
      const int column = column_of(stack, at);
      const std::uint32_t* foot = &values.bits[cell_in_column(column, 0)];
      Words along_x = hn::Zero(kWords);
      Words along_y = along_x;
      Words along_z = along_x;
      for (; levels != 0; levels &= levels - 1) {
        const std::size_t y = __builtin_ctz(levels);
        const std::uint32_t* row = foot + kChunkSize * y;
        const Words own = hn::Load(kWords, row);
        const Words bit = hn::Set(kWords, kOneBit[y]);
        along_x = along_x | hn::IfThenElseZero(own == hn::LoadU(kWords, row + kCellStrides[0]), bit);
        along_y = along_y | hn::IfThenElseZero(own == hn::Load(kWords, row + kCellStrides[1]), bit);
        along_z = along_z | hn::IfThenElseZero(own == hn::Load(kWords, row + kCellStrides[2]), bit);
      }
      store(along_x, equal[0], column);
      store(along_y, equal[1], column);
      store(along_z, equal[2], column);
    }
  }
}

std::span<const std::uint32_t> merge_faces_kernel(const Columns& faces, Face face, const AxisColumns* mergeable,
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
  if (limited && std::exchange(scratch.turned, mergeable) != mergeable) {
    transpose(part(2), scratch.along);
    transpose(part(0), scratch.across);
  }
  return places.first(merge_layers<1>({scratch.faces, scratch.along, scratch.across}, limited, face, scratch));
}

void paint_quads_kernel(std::span<const std::uint32_t> places, const CellValues& values, bool translucent,
                        Quad* HWY_RESTRICT quads) {
  const std::uint32_t flag = translucent ? Quad::kTranslucent : 0;
  const std::uint32_t color_bits = translucent ? 0xFFFFFFFF : 0xFFFFFF;
  for (std::size_t i = 0; i < places.size(); ++i) {
    const std::uint32_t value = values.bits[places[i] % kChunkCells];
    const std::uint32_t colored = Voxel::from_bits(value).is_colored() ? ~0u : 0;
    quads[i].place = places[i] | flag | (~colored & Quad::kMaterial);
    quads[i].look = value & (0xFFFFFF | (colored & color_bits));
  }
}

}  // namespace cairn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cairn {

HWY_EXPORT(read_layer_kernel);
HWY_EXPORT(find_faces_kernel);
HWY_EXPORT(hide_side_kernel);
HWY_EXPORT(gather_bricks_kernel);
HWY_EXPORT(read_values_kernel);
HWY_EXPORT(compare_values_kernel);
HWY_EXPORT(merge_faces_kernel);
HWY_EXPORT(paint_quads_kernel);

bool read_layer(const Chunk& chunk, Layer layer, Columns& cells) {
  return HWY_DYNAMIC_DISPATCH(read_layer_kernel)(chunk, layer, cells);
}

void find_faces(const Columns& drawn, const Columns& opaque, FaceColumns& faces) {
  HWY_DYNAMIC_DISPATCH(find_faces_kernel)(drawn, opaque, faces);
}

std::uint64_t hide_side(Columns& faces, Face side, const Chunk& beyond) {
  return HWY_DYNAMIC_DISPATCH(hide_side_kernel)(faces, side, beyond);
}

void gather_bricks(std::span<const Columns> sets, BrickCells& cells) {
  HWY_DYNAMIC_DISPATCH(gather_bricks_kernel)(sets, cells);
}

std::uint64_t read_values(const Chunk& chunk, const BrickCells& cells, CellValues& values) {
  return HWY_DYNAMIC_DISPATCH(read_values_kernel)(chunk, cells, values);
}

void compare_values(const CellValues& values, const BrickCells& cells, AxisColumns& equal) {
  HWY_DYNAMIC_DISPATCH(compare_values_kernel)(values, cells, equal);
}

void paint_quads(std::span<const std::uint32_t> places, const CellValues& values, bool translucent, Quad* quads) {
  HWY_DYNAMIC_DISPATCH(paint_quads_kernel)(places, values, translucent, quads);
}

std::span<const std::uint32_t> merge_faces(const Columns& faces, Face face, const AxisColumns* mergeable,
                                           MergeScratch& scratch) {
  return HWY_DYNAMIC_DISPATCH(merge_faces_kernel)(faces, face, mergeable, scratch);
}

}  // namespace cairn
#endif
