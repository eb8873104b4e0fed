#include "world/neighbors.hpp"

#include "base/error.hpp"

namespace cairn {

Result<Neighbors> neighbors_of(const Index& index, Vec3i chunk) {
  Neighbors neighbors;
  for (int face = 0; face < 6; ++face) {
    CAIRN_ASSIGN(neighbors[face], index.chunk(chunk + normal(static_cast<Face>(face))));
  }
  return neighbors;
}

ChunkMask covered(const ChunkMask& own, const Chunk& beyond, Face face, Layer layer) {
  constexpr int kLast = kChunkSize - 1;
  constexpr int kColumns = kChunkSize * kChunkSize;
  const Vec3i step = normal(face);
  if (step.y != 0) {
    ChunkMask mask = beyond.mask(layer);
    for (int i = 0; i < kColumns; ++i) {
      const std::uint32_t far = mask.words[i];
      mask.words[i] = step.y > 0 ? own.words[i] >> 1 | far << kLast : own.words[i] << 1 | far >> kLast;
    }
    return mask;
  }
  ChunkMask mask;
  const int shift = step.z * kChunkSize + step.x;
  std::copy_n(&own.words[std::max(shift, 0)], kColumns - std::abs(shift), &mask.words[std::max(-shift, 0)]);
  const int edge = shift > 0 ? kLast : 0;
  for (int i = 0; i < kChunkSize; ++i) {
    const int x = step.x != 0 ? edge : i;
    const int z = step.x != 0 ? i : edge;
    mask.words[column_number(x, z)] = beyond.column(x + step.x, z + step.z, layer);
  }
  return mask;
}

}  // namespace cairn
