#include "query/grid.hpp"

#include "base/error.hpp"
#include "view/shown_world.hpp"

namespace cairn {

Result<Grid::Leaf> Grid::leaf(Vec3i chunk) const {
  if (cut) {
    if (cut->splits({tier, chunk})) return Leaf{};
    int coarser = 0;
    while (!cut->splits({tier + coarser + 1, chunk >> (coarser + 1)})) ++coarser;
    if (coarser > 0) return Leaf{.shift = kChunkShift + coarser};
  }
  CAIRN_ASSIGN(Index::Leaf found, index().leaf(chunk));
  // A cut may show only part of a large uniform cell at this tier.
  const int shift = cut && !found.chunk.is_air() ? kChunkShift : level_shift(found.level);
  return Leaf{std::move(found.chunk), shift};
}

Result<Chunk> Grid::chunk(Vec3i index) const {
  if (!kAllChunks.contains(index) || chunk_box(index).clipped(bounds()).empty()) return Chunk{};
  CAIRN_ASSIGN(Leaf found, leaf(index));
  const std::int64_t layers = std::int64_t{clip.max.y} + 1 - chunk_box(index).min.y;
  return lowest_layers(std::move(found.chunk), static_cast<int>(std::min<std::int64_t>(layers, kChunkSize)));
}

}  // namespace cairn
