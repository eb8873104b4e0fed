// Smooths a surface with a majority filter, which counts a column of cells at a time.

#include "base/error.hpp"
#include "edit/brush.hpp"
#include "edit/ink.hpp"

namespace cairn {
namespace {

/// A chunk and the 26 around it. Positions are relative to the middle one's corner.
class SmoothedRegion {
 public:
  Result<void> load(const Index& index, Vec3i place) {
    for (int number = 0; number < 27; ++number) {
      const Vec3i next = place + Vec3i(number % 3, number / 3 % 3, number / 9) - 1;
      if (!kAllChunks.contains(next)) continue;
      CAIRN_ASSIGN(chunks_[number], index.chunk(next));
    }
    for (int z = -kMargin; z < kChunkSize + kMargin; ++z) {
      for (int x = -kMargin; x < kChunkSize + kMargin; ++x) {
        const auto part = [&](int y) {
          return std::uint64_t{chunk_at({x, y, z}).column(x & 31, z & 31, Layer::opaque)};
        };
        columns_[column_at(x, z)] =
            part(-1) >> (kChunkSize - kMargin) | part(0) << kMargin | part(kChunkSize) << (kChunkSize + kMargin);
      }
    }
    return {};
  }

  /// Returns the cells of a column that have a neighbour on the other side of the surface.
  std::uint32_t at_surface(int x, int z) const {
    const std::uint64_t own = column(x, z);
    const std::uint64_t unlike = (own ^ own << 1) | (own ^ own >> 1) | (own ^ column(x - 1, z)) |
                                 (own ^ column(x + 1, z)) | (own ^ column(x, z - 1)) | (own ^ column(x, z + 1));
    return static_cast<std::uint32_t>(unlike >> kMargin);
  }

  bool is_mostly_opaque(Vec3i cell, int radius) const {
    const int side = 2 * radius + 1;
    const std::uint64_t window = ((std::uint64_t{1} << side) - 1) << (cell.y + kMargin - radius);
    int count = 0;
    for (int z = cell.z - radius; z <= cell.z + radius; ++z) {
      for (int x = cell.x - radius; x <= cell.x + radius; ++x) count += count_bits(column(x, z) & window);
    }
    return 2 * count > side * side * side;
  }

  /// Returns what a cell at the surface becomes if it changes sides. Ground rises from below, and water sinks from
  /// above. A block that is not a cube, such as a plant, is never copied.
  Voxel across_surface(Vec3i cell, bool becomes_opaque) const {
    const int down = becomes_opaque ? 1 : -1;
    for (const Vec3i step : {Vec3i(0, -down, 0), {-1, 0, 0}, {1, 0, 0}, {0, 0, -1}, {0, 0, 1}, {0, down, 0}}) {
      const Voxel next = chunk_at(cell + step).at(cell + step);
      if (next.in(Layer::opaque) == becomes_opaque) return next.is_shaped() || next.is_slight() ? Voxel{} : next;
    }
    return {};
  }

 private:
  static constexpr int kMargin = kMaxSmoothRadius;
  static constexpr std::size_t kSide = kChunkSize + 2 * kMargin;

  static std::size_t column_at(int x, int z) { return (z + kMargin) * kSide + x + kMargin; }
  std::uint64_t column(int x, int z) const { return columns_[column_at(x, z)]; }

  const Chunk& chunk_at(Vec3i cell) const {
    const Vec3i place = chunk_of(cell) + 1;
    return chunks_[place.x + 3 * place.y + 9 * place.z];
  }

  std::array<Chunk, 27> chunks_;
  std::array<std::uint64_t, kSide * kSide> columns_{};  // A bit for each opaque cell, from `kMargin` below the chunk.
};

ChunkEdit smooth_chunk(const SmoothedRegion& region, ChunkMask cells, int radius, const Chunk& before) {
  for (int z = 0; z < kChunkSize; ++z) {
    for (int x = 0; x < kChunkSize; ++x) cells.words[column_number(x, z)] &= region.at_surface(x, z);
  }
  ChunkDraft draft(before);
  int changed = 0;
  cells.for_each([&](int bit) {
    const Vec3i cell = cell_of_bit({0, 0, 0}, bit);
    const bool is_opaque = region.is_mostly_opaque(cell, radius);
    if (is_opaque == before.at(cell).in(Layer::opaque)) return;
    draft.set(cell, region.across_surface(cell, is_opaque));
    ++changed;
  });
  return {changed != 0 ? draft.finish() : Chunk(), changed};
}

}  // namespace

Result<void> check(const Smooth& smooth) {
  if (smooth.radius < 1 || smooth.radius > kMaxSmoothRadius) {
    return fail(ErrorCode::invalid_argument, "the radius of smoothing must be from 1 to {}, not {}", kMaxSmoothRadius,
                smooth.radius);
  }
  return check_shape(smooth.shape);
}

Result<Brush> brush_for(const Smooth& smooth, WorldState& world) {
  CAIRN_ASSIGN(const Selection selection, select_shape(smooth.shape, world));
  const auto edit = [selection, index = world.tiers[0], radius = smooth.radius](
                        Vec3i place, const Chunk& before) -> Result<ChunkEdit> {
    const auto region = std::make_unique<SmoothedRegion>();
    CAIRN_TRY(region->load(index, place));
    return smooth_chunk(*region, selection.mask_of(place), radius, before);
  };
  return Brush{.bounds = selection.bounds,
               .may_touch = [cover = selection.cover](const Box& cells) { return cover(cells) != Cover::none; },
               .fills_air = true,
               .uncovers = true,
               .edit = edit};
}

}  // namespace cairn
