#include "world/looks.hpp"

#include <cmath>

#include "world/chunk_draft.hpp"

namespace cairn {

bool Looks::is_above_top(Vec3i voxel, float height, int tier) const {
  const double within = std::ldexp(voxel.y - (voxel.y >> tier << tier) + static_cast<double>(height), -tier);
  const int steps = drop(voxel >> tier);
  return steps != 0 && (1 - within) * kDropSteps < steps;
}

Chunk without_cells(const Chunk& chunk, const ChunkMask& cells) {
  const auto cleared = [&](const Chunk& part) {
    if (part.is_air()) return part;
    ChunkDraft draft(part);
    draft.fill(cells, Voxel{});
    return draft.finish();
  };
  Looks looks(chunk);
  for (Chunk& channel : looks.channels) channel = cleared(channel);
  return cleared(chunk).with_looks(looks.channels);
}

Drops::Drops(const Chunk& chunk) {
  const Chunk channel = chunk.look(Looks::kDrop);
  if (channel.is_air()) return;
  for (int digit = 0; digit < std::ssize(digits); ++digit) {
    lowered |= digits[digit] =
        channel.cells_where([&](Voxel voxel) { return (Looks::drop_in(voxel) >> digit & 1) != 0; });
  }
}

ChunkMask Drops::equal_to(int drop) const {
  ChunkMask cells = ChunkMask::all();
  for (int digit = 0; digit < std::ssize(digits); ++digit)
    cells &= (drop >> digit & 1) != 0 ? digits[digit] : ~digits[digit];
  return cells;
}

ChunkMask Drops::risers(Face side, const Chunk& beyond) const {
  ChunkMask cells;
  const Vec3i step = normal(side);
  if (step.y != 0) return cells;
  const Chunk theirs = beyond.look(Looks::kDrop);
  if (theirs.is_air() && lowered.none()) return cells;
  for (int column = 0; column < std::ssize(cells.words); ++column) {
    const Vec3i next = Vec3i(column % kChunkSize, 0, column / kChunkSize) + step;
    std::array<std::uint32_t, 3> other{};
    if (chunk_of(next) == Vec3i(0)) {
      for (int digit = 0; digit < 3; ++digit) other[digit] = digits[digit].words[column_number(next.x, next.z)];
    } else {
      for_each_bit(theirs.column(next.x, next.z), [&](int y) {
        const auto drop = static_cast<std::uint32_t>(Looks::drop_in(theirs.at({next.x, y, next.z})));
        for (int digit = 0; digit < 3; ++digit) other[digit] |= (drop >> digit & 1) << y;
      });
    }
    std::uint32_t less = 0;
    for (int digit = 0; digit < 3; ++digit) {
      const std::uint32_t own = digits[digit].words[column];
      less = (~own & other[digit]) | (less & ~(own ^ other[digit]));
    }
    cells.words[column] = less;
  }
  return cells;
}

}  // namespace cairn
