#include <numeric>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "world/neighbors.hpp"
#include "world/world_state.hpp"

namespace cairn {
namespace {

/// How many pairs of solid cells share a face, of those whose lower cell is in this chunk.
Result<std::uint64_t> contacts_in(const Index& index, Vec3i place) {
  CAIRN_ASSIGN(const Chunk chunk, index.chunk(place));
  const ChunkMask solid = chunk.mask();
  std::uint64_t contacts = 0;
  for (const Face face : {Face::positive_x, Face::positive_y, Face::positive_z}) {
    CAIRN_ASSIGN(const Chunk beyond, index.chunk(place + normal(face)));
    if (chunk.is_uniform() && beyond.is_uniform()) {
      contacts += beyond.is_air() ? kChunkCells - kChunkSize * kChunkSize : kChunkCells;
    } else {
      contacts += (solid & covered(solid, beyond, face, Layer::present)).count();
    }
  }
  return contacts;
}

}  // namespace

Result<Statistics> Snapshot::statistics(int tier) const {
  CAIRN_ASSIGN(const Index* index, state_->tier(tier));
  CAIRN_ASSIGN(const std::vector<Vec3i> chunks, index->chunks_in());
  std::vector<std::uint64_t> contacts(chunks.size());
  CAIRN_TRY(parallel_for(chunks.size(), [&](std::size_t i) -> Result<void> {
    CAIRN_ASSIGN(contacts[i], contacts_in(*index, chunks[i]));
    return {};
  }));
  const std::uint64_t voxels = index->voxel_count();
  return Statistics{.voxels = voxels, .exposed_faces = 6 * voxels - 2 * std::reduce(contacts.begin(), contacts.end())};
}

}  // namespace cairn
