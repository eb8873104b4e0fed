// The brush that writes an array of values into a box.

#include "base/error.hpp"
#include "edit/brush.hpp"
#include "edit/ink.hpp"
#include "lod/difference.hpp"
#include "world/brick_bytes.hpp"
#include "world/read_box.hpp"

namespace cairn {
namespace {

/// The bits of a `Substance` or, where a cell keeps its derived colour, of that `Voxel`.
using ValueBits = std::array<std::uint32_t, kBrickCells>;

class ArrayWriter {
 public:
  ArrayWriter(const Box& box, std::span<const Substance> values, ArrayOrder order,
              std::shared_ptr<const MaterialList> materials)
      : box_(box), values_(values), order_(order), materials_(std::move(materials)) {}

  Result<ChunkEdit> operator()(Vec3i place, const Chunk& before) const {
    ChunkDraft draft(before);
    int changed = 0;
    const auto [along, middle, slowest] = axes_of(order_);
    for (int row = 0; row < 16; ++row) {
      Vec3i first(0);
      first[middle] = row % 4;
      first[slowest] = row / 4;
      Box cells = moved({first * kBrickSize, first * kBrickSize + (kBrickSize - 1)}, place * kChunkSize);
      cells.max[along] = chunk_box(place).max[along];
      CAIRN_ASSIGN(const int count, write_row(cells, before, draft));
      changed += count;
    }
    return ChunkEdit{changed != 0 ? draft.finish() : Chunk(), changed};
  }

 private:
  /// Writes a row of four bricks along the array's fastest axis, so that it reads whole cache lines.
  Result<int> write_row(const Box& row, const Chunk& before, ChunkDraft& draft) const {
    const Box inside = row.clipped(box_);
    if (inside.empty()) return 0;
    const int along = axes_of(order_)[0];
    std::array<ValueBits, 4> bricks;
    const auto corner_of = [&](int i) { return row.min + i * kBrickSize * normal(static_cast<Face>(2 * along + 1)); };
    const int first = (inside.min[along] & 31) / kBrickSize;
    const int last = (inside.max[along] & 31) / kBrickSize;
    for (int i = first; i <= last; ++i) {
      if (inside.contains(Box{corner_of(i), corner_of(i) + (kBrickSize - 1)})) continue;
      const Brick old = before.brick(brick_number(corner_of(i)));
      bricks[i].fill(0);
      old.for_each_voxel([&](int cell, Voxel voxel) { bricks[i][cell] = voxel.substance().bits(); });
    }
    gather(inside, bricks);
    int changed = 0;
    for (int i = first; i <= last; ++i) {
      const int number = brick_number(corner_of(i));
      CAIRN_ASSIGN(const int count, write_brick(bricks[i], before.brick(number), number, draft));
      changed += count;
    }
    return changed;
  }

  void gather(const Box& cells, std::array<ValueBits, 4>& bricks) const {
    const auto [along, middle, slowest] = axes_of(order_);
    const auto strides = array_strides(box_, order_);
    const Substance* start = &values_[array_index(box_, cells.min, order_)];
    const Box own{cells.min & 31, cells.max & 31};
    const bool is_whole_column = along == 1 && own.max.y - own.min.y == kChunkSize - 1;
    for (int j = 0; j <= own.max[slowest] - own.min[slowest]; ++j) {
      for (int i = 0; i <= own.max[middle] - own.min[middle]; ++i) {
        const Substance* line = start + i * strides[middle] + j * strides[slowest];
        const int foot =
            ((own.min[middle] + i) & 7) * kCellStrides[middle] + ((own.min[slowest] + j) & 7) * kCellStrides[slowest];
        if (is_whole_column) {
          for (std::size_t k = 0; k < 4; ++k)
            std::memcpy(&bricks[k][foot], line + kBrickSize * k, kBrickSize * sizeof(Substance));
          continue;
        }
        for (int k = own.min[along]; k <= own.max[along]; ++k)
          bricks[k >> kBrickShift][foot + (k & 7) * kCellStrides[along]] = (line++)->bits();
      }
    }
  }

  Result<Voxel> voxel_for(std::uint32_t bits) const {
    if (Voxel::from_bits(bits).is_derived()) return Voxel::from_bits(bits);
    return checked_voxel(std::bit_cast<Substance>(bits), *materials_);
  }

  /// Returns how many cells change. A brick in which none does is left as it is.
  Result<int> write_brick(ValueBits& cells, const Brick& old, int number, ChunkDraft& draft) const {
    const BrickMask derived = old.cells_where([](Voxel voxel) { return voxel.is_derived(); });
    derived.for_each([&](int cell) {
      if (cells[cell] == Substance::uncolored().bits()) cells[cell] = old.at(cell).bits();
    });
    std::uint32_t unlike = 0;
    for (const std::uint32_t bits : cells) unlike |= bits ^ cells[0];
    if (unlike == 0) {
      CAIRN_ASSIGN(const Voxel voxel, voxel_for(cells[0]));
      if (old.is_uniform() && old.fill() == voxel) return 0;
      const int changed = old.is_uniform() ? kBrickCells : differing_cells(old, Brick(voxel)).count();
      if (changed != 0) draft.fill(number, BrickMask::all(), voxel);
      return changed;
    }
    const int changed = count_changes(cells, old);
    if (changed != 0) CAIRN_TRY(pack(cells, number, draft));
    return changed;
  }

  static int count_changes(const ValueBits& cells, const Brick& old) {
    const auto bits_of = [](Voxel voxel) { return voxel.is_derived() ? voxel.bits() : voxel.substance().bits(); };
    if (old.is_uniform()) return kBrickCells - static_cast<int>(std::ranges::count(cells, bits_of(old.fill())));
    ValueBits held{};
    old.for_each_voxel([&](int cell, Voxel voxel) { held[cell] = bits_of(voxel); });
    int changed = 0;
    for (int cell = 0; cell < kBrickCells; ++cell) changed += held[cell] != cells[cell] ? 1 : 0;
    return changed;
  }

  /// Packs a brick through a palette of bytes, or else, if it has too many values for that, cell by cell.
  Result<void> pack(const ValueBits& cells, int number, ChunkDraft& draft) const {
    constexpr std::size_t kMostValues = 64;
    std::array<std::uint8_t, 4 * kMostValues> slots{};  // An index into `palette` plus one, or 0 when free.
    std::array<std::uint32_t, kMostValues> known;
    std::array<Voxel, kMostValues> palette;
    std::size_t count = 0;
    CellBytes places;
    for (int cell = 0; cell < kBrickCells; ++cell) {
      auto at = static_cast<std::uint8_t>(cells[cell] * 0x9E3779B1u >> 24);
      while (slots[at] != 0 && known[slots[at] - 1] != cells[cell]) ++at;
      if (slots[at] == 0) {
        if (count == kMostValues) return pack_each(cells, number, draft);
        CAIRN_ASSIGN(palette[count], voxel_for(cells[cell]));
        known[count++] = cells[cell];
        slots[at] = static_cast<std::uint8_t>(count);
      }
      places[cell] = slots[at] - 1;
    }
    draft.assign(number, places, std::span(palette).first(count));
    return {};
  }

  Result<void> pack_each(const ValueBits& cells, int number, ChunkDraft& draft) const {
    draft.fill(number, BrickMask::all(), Voxel::uncolored());
    BrickDraft& brick = draft.brick(number);
    for (int cell = 0; cell < kBrickCells; ++cell) {
      CAIRN_ASSIGN(const Voxel voxel, voxel_for(cells[cell]));
      if (!voxel.is_uncolored()) brick.set(cell, voxel);
    }
    return {};
  }

  Box box_;
  std::span<const Substance> values_;
  ArrayOrder order_;
  std::shared_ptr<const MaterialList> materials_;
};

}  // namespace

Brush array_brush(const Box& box, std::span<const Substance> values, ArrayOrder order, const WorldState& world) {
  return {.bounds = box,
          .may_touch = [box](const Box& cells) { return !box.clipped(cells).empty(); },
          .fills_air = true,
          .uncovers = true,
          .edit = ArrayWriter(box, values, order, world.material_table)};
}

}  // namespace cairn
