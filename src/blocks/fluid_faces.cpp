#include "blocks/fluid_faces.hpp"

#include <memory>

#include "base/error.hpp"

namespace cairn {
namespace {

/// Returns `bricks` and those around them, in the coordinates of the chunk at `offset`.
Box bricks_near(const Box& bricks, Vec3i offset) {
  return moved({bricks.min - 1, bricks.max + 1}, -4 * offset).clipped({Vec3i(0), Vec3i(3)});
}

/// Finds the sheets of one fluid. It works on the chunk's columns and a border of one cell, each as a word in which
/// bit `kFloor` is y = 0.
class SheetFinder {
 public:
  using Chunks = std::array<Chunk, kFluidNeighbors.size()>;

  SheetFinder(const Chunks& chunks, const Box& bricks, const MaterialTable& table, Fluid fluid)
      : table_(table), fluid_(fluid) {
    for (std::size_t i = 0; i < chunks.size(); ++i)
      read(chunks[i], bricks_near(bricks, kFluidNeighbors[i]), kFluidNeighbors[i]);
    for (std::size_t i = 0; i < chunks.size(); ++i) {
      if (kFluidNeighbors[i].y == 0) measure(chunks[i], kFluidNeighbors[i]);
    }
  }

  void add_to(std::vector<FluidSheet>& sheets) {
    sheets_ = &sheets;
    for (int z = 0; z < kChunkSize; ++z) {
      for (int x = 0; x < kChunkSize; ++x) {
        if ((wet_[padded(x, z)] & kInside) == 0) continue;
        add_ends(x, z);
        for (const Face face : {Face::negative_x, Face::positive_x, Face::negative_z, Face::positive_z})
          add_side(x, z, face);
      }
    }
  }

 private:
  static constexpr int kFloor = kBrickSize;
  static constexpr std::uint64_t kInside = std::uint64_t{0xFFFFFFFF} << kFloor;
  static constexpr int kWidth = kChunkSize + 2;
  static constexpr std::size_t kColumns = std::size_t{kWidth} * kWidth;
  static constexpr std::size_t kLevels = glsl::kFullFluid + 1;
  using Words = std::array<std::uint64_t, kColumns>;

  static int padded(int x, int z) { return (z + 1) * kWidth + x + 1; }
  static std::uint32_t inside(std::uint64_t word) { return static_cast<std::uint32_t>(word >> kFloor); }

  static void scatter(const BrickMask& cells, Vec3i corner, Words& words) {
    if (cells.none()) return;
    for (int z = std::max(corner.z, -1); z < std::min(corner.z + kBrickSize, kChunkSize + 1); ++z) {
      for (int x = std::max(corner.x, -1); x < std::min(corner.x + kBrickSize, kChunkSize + 1); ++x)
        words[padded(x, z)] |= (cells.words[z & 7] >> (8 * (x & 7)) & 0xFF) << (corner.y + kFloor);
    }
  }

  void read(const Chunk& chunk, const Box& bricks, Vec3i offset) {
    if (chunk.is_air()) return;
    for_each_cell(bricks, [&](Vec3i position) {
      const Brick brick = chunk.brick(child_number(position));
      const Vec3i corner = offset * kChunkSize + position * kBrickSize;
      scatter(brick.cells_where([&](Voxel voxel) { return table_.fluid(voxel, 0) == fluid_; }), corner, wet_);
      // Few voxels differ from their layer, and a test that none passes reads only the palette.
      BrickMask solid = brick.cells_where(
          [&](Voxel voxel) { return (table_.body(voxel, 0) == Body::solid) != voxel.in(Layer::opaque); });
      for (int z = 0; z < kBrickSize; ++z) solid.words[z] ^= brick.words(Layer::opaque)[z];
      scatter(solid, corner, solid_);
    });
  }

  /// Finds the cells of one chunk's columns that are not full, and their levels.
  void measure(const Chunk& chunk, Vec3i offset) {
    const Box columns = chunk_box(offset).clipped({{-1, 0, -1}, {kChunkSize, 0, kChunkSize}});
    for_each_cell(columns, [&](Vec3i foot) {
      const int column = padded(foot.x, foot.z);
      for_each_bit(inside(wet_[column] & ~(wet_[column] >> 1)), [&](int y) {
        const Voxel above = (solid_[column] >> (y + kFloor + 1) & 1) != 0 ? Voxel::uncolored() : Voxel{};
        const std::uint32_t level = fluid_level(table_, chunk.at({foot.x, y, foot.z}), above);
        if (level == glsl::kFullFluid) return;
        lowered_[column] |= 1u << y;
        levels_[column][y] = static_cast<std::uint8_t>(level);
      });
    });
  }

  std::uint32_t level_at(int column, int y) const {
    if ((lowered_[column] >> y & 1) != 0) return levels_[column][y];
    return (inside(wet_[column]) >> y & 1) != 0 ? glsl::kFullFluid : 0;
  }

  void add(int x, int z, std::uint32_t cells, Face face, std::uint32_t low = 0, std::uint32_t high = glsl::kFullFluid) {
    if (cells == 0 || low >= high) return;
    std::size_t& end = ends_[static_cast<int>(face)][low][high];
    if (end == 0) {
      sheets_->push_back({fluid_, face, low, high, {}});
      end = sheets_->size();
    }
    (*sheets_)[end - 1].cells.words[column_number(x, z)] |= cells;
  }

  void add_ends(int x, int z) {
    const int column = padded(x, z);
    const std::uint64_t cover = wet_[column] | solid_[column];
    add(x, z, inside(wet_[column] & ~(cover << 1)), Face::negative_y);
    add(x, z, inside(wet_[column] & ~(cover >> 1)) & ~lowered_[column], Face::positive_y);
    for_each_bit(lowered_[column], [&](int y) { add(x, z, 1u << y, Face::positive_y, 0, levels_[column][y]); });
  }

  void add_side(int x, int z, Face face) {
    const int own = padded(x, z);
    const int next = padded(x + normal(face).x, z + normal(face).z);
    const std::uint32_t open = inside(wet_[own] & ~wet_[next] & ~solid_[next]);
    add(x, z, open & ~lowered_[own], face);
    for_each_bit((open & lowered_[own]) | (inside(wet_[own]) & lowered_[next]),
                 [&](int y) { add(x, z, 1u << y, face, level_at(next, y), level_at(own, y)); });
  }

  const MaterialTable& table_;
  Fluid fluid_;
  Words wet_{};
  Words solid_{};
  std::array<std::uint32_t, kColumns> lowered_{};
  std::array<std::array<std::uint8_t, kChunkSize>, kColumns> levels_{};
  std::vector<FluidSheet>* sheets_ = nullptr;
  /// For each face, `low` and `high`, one more than the index of its sheet, or 0.
  std::array<std::array<std::array<std::size_t, kLevels>, kLevels>, 6> ends_{};
};

/// Returns a bit for each `Fluid` that is in the brick's palette.
unsigned fluids_in(const Brick& brick, const MaterialTable& table) {
  unsigned found = 0;
  brick.cells_where([&](Voxel voxel) {
    found |= 1u << static_cast<int>(table.fluid(voxel, 0));
    return false;
  });
  return found & ~(1u << static_cast<int>(Fluid::none));
}

}  // namespace

Box fluid_bricks(const Chunk& chunk, const MaterialTable& table) {
  Box bricks;
  for (int number = 0; number < kChildren && table.has_fluids(); ++number) {
    if (fluids_in(chunk.brick(number), table) != 0)
      bricks = bricks.joined({child_position(number), child_position(number)});
  }
  return bricks;
}

bool fluid_reaches(const Box& bricks, Vec3i offset) { return !bricks.empty() && !bricks_near(bricks, offset).empty(); }

std::uint32_t fluid_level(const MaterialTable& table, Voxel voxel, Voxel above) {
  const Fluid fluid = table.fluid(voxel, 0);
  if (fluid == Fluid::none || table.fluid(above, 0) == fluid) return glsl::kFullFluid;
  const std::uint32_t own = table.of(voxel.material_id()).filling->fluid_level;
  return own == glsl::kSourceFluid && table.body(above, 0) == Body::solid ? glsl::kFullFluid : own;
}

Result<std::vector<FluidSheet>> fluid_sheets(const Chunk& chunk, const MaterialTable& table,
                                             const std::function<Result<Chunk>(Vec3i)>& neighbor) {
  std::vector<FluidSheet> sheets;
  const Box bricks = fluid_bricks(chunk, table);
  if (bricks.empty()) return sheets;
  SheetFinder::Chunks chunks{chunk};
  for (std::size_t i = 1; i < chunks.size(); ++i) {
    if (!fluid_reaches(bricks, kFluidNeighbors[i])) continue;
    CAIRN_ASSIGN(chunks[i], neighbor(kFluidNeighbors[i]));
  }
  unsigned fluids = 0;
  for_each_cell(bricks, [&](Vec3i brick) { fluids |= fluids_in(chunk.brick(child_number(brick)), table); });
  for_each_bit(fluids, [&](int fluid) {
    std::make_unique<SheetFinder>(chunks, bricks, table, static_cast<Fluid>(fluid))->add_to(sheets);
  });
  return sheets;
}

}  // namespace cairn
