// Unpacks and compares the values of the cells that have a visible face, and writes them to quads. Compiled once for
// each target.

#if defined(CAIRN_MESH_VALUES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAIRN_MESH_VALUES_INL
#undef CAIRN_MESH_VALUES_INL
#else
#define CAIRN_MESH_VALUES_INL
#endif

#include "mesh/words-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cairn::HWY_NAMESPACE::inline meshing {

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

inline constexpr auto kOneBit = [] {
  std::array<std::uint32_t, kChunkSize> bits{};
  for (int place = 0; place < kChunkSize; ++place) bits[place] = 1u << place;
  return bits;
}();

/// The offset in `CellValues` of each cell of one of a brick's mask words.
inline constexpr auto kCellOffsets = [] {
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
        values[kCellOffsets[first_set_bit(left)]] = value_at(bit);
      }
      continue;
    }
    for (std::uint64_t left = details & wanted.words[z]; left != 0; left &= left - 1) {
      values[kCellOffsets[first_set_bit(left)]] = value_at(bit + width * hwy::PopCount(details & ~left & (left - 1)));
    }
    bit += width * hwy::PopCount(details);
  }
}

inline void gather_bricks_kernel(std::span<const Columns> sets, BrickCells& cells) {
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

inline std::uint64_t read_values_kernel(const Chunk& chunk, const BrickCells& cells, CellValues& values) {
  std::uint64_t uncolored = 0;
  for (std::uint64_t left = cells.bricks; left != 0; left &= left - 1) {
    const int number = first_set_bit(left);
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

inline void compare_values_kernel(const CellValues& values, const BrickCells& cells, AxisColumns& equal) {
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
        const std::size_t y = first_set_bit(levels);
        const std::uint32_t* row = foot + kChunkSize * y;
        const Words own = hn::Load(kWords, row);
        const Words bit = hn::Set(kWords, kOneBit[y]);
        along_x = along_x | hn::IfThenElseZero(own == hn::LoadU(kWords, row + kChunkCellStrides[0]), bit);
        along_y = along_y | hn::IfThenElseZero(own == hn::Load(kWords, row + kChunkCellStrides[1]), bit);
        along_z = along_z | hn::IfThenElseZero(own == hn::Load(kWords, row + kChunkCellStrides[2]), bit);
      }
      store(along_x, equal[0], column);
      store(along_y, equal[1], column);
      store(along_z, equal[2], column);
    }
  }
}

inline void paint_quads_kernel(std::span<const std::uint32_t> places, const CellValues& values, bool translucent,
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

}  // namespace cairn::HWY_NAMESPACE::inline meshing
HWY_AFTER_NAMESPACE();

#endif
