#include "view/chunk_columns.hpp"

#include "world/looks.hpp"
#include "world/stacked_bricks.hpp"

namespace cairn {

ChunkColumns::ChunkColumns(const Chunk& chunk, const SolidMasks& solid_cells) {
  const ChunkMask cells = stacked_bricks([&](int brick) { return solid_cells[brick]; });
  std::ranges::copy(cells.words, solid.begin());

  std::uint8_t* const by_x = &tops[kPadding];
  std::uint8_t* const by_z = by_x + cells.words.size();
  for (std::size_t column = 0; column < cells.words.size(); ++column)
    by_z[column] =
        static_cast<std::uint8_t>(std::max(Looks::kDropSteps * (kChunkSize - std::countl_zero(solid[column])), 1) - 1);

  const Chunk drops = chunk.look(Looks::kDrop);
  has_drops = !drops.is_air();
  for (int brick = 0; has_drops && brick < kChildren; ++brick) {
    if (drops.brick(brick).is_air()) continue;
    drops.brick(brick).for_each_voxel([&](int number, Voxel drop) {
      const Vec3i cell = child_position(brick) * kBrickSize + cell_position(number);
      const int column = column_number(cell.x, cell.z);
      const std::uint32_t from_here = solid[column] >> cell.y;
      if (from_here == 1) by_z[column] = static_cast<std::uint8_t>(by_z[column] - Looks::drop_in(drop));
      if ((from_here & 3) == 3) is_regular = false;
    });
  }
  for (int z = 0; z < kChunkSize; ++z) {
    for (int x = 0; x < kChunkSize; ++x) by_x[column_number(z, x)] = by_z[column_number(x, z)];
  }

  Box all;
  for (int block = 0; block < kBlocks; ++block) {
    Box box;
    for (int brick = block; brick < kChildren; brick += kBlocks) {
      BrickMask own;
      std::copy_n(solid_cells[brick], kBrickSize, own.words.begin());
      box = box.joined(moved(bounds_of(own), child_position(brick) * kBrickSize));
    }
    if (box.empty()) continue;
    blocks |= static_cast<std::uint16_t>(1 << block);
    all = all.joined(box);
    const Planes<std::uint8_t> planes = planes_of(box);
    for (int plane = 0; plane < 6; ++plane) block_planes[plane][block] = planes[plane];
  }
  if (blocks != 0) bounds = planes_of(all);
}

}  // namespace cairn
