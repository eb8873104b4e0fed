#include "view/shown_world.hpp"

#include "base/error.hpp"
#include "world/chunk_draft.hpp"

namespace cairn {

bool ShownWorld::is_version_of(const ShownWorld& other) const {
  const WorldState& before = Internals::state(other.snapshot);
  const WorldState& after = Internals::state(snapshot);
  if (top != other.top || before.tiers[0].source() != after.tiers[0].source()) return false;
  if (before.endless != after.endless || before.tiers.size() != after.tiers.size()) return false;
  return before.material_table == after.material_table || before.material_table->starts_with(*after.material_table) ||
         after.material_table->starts_with(*before.material_table);
}

Result<Chunk> ShownWorld::chunk(const TierChunk& place) const {
  if (layers(place) == 0) return Chunk{};
  CAIRN_ASSIGN(Chunk whole, Internals::state(snapshot).tiers[place.tier].chunk(place.index));
  return lowest_layers(std::move(whole), layers(place));
}

Chunk lowest_layers(Chunk chunk, int layers) {
  if (layers == kChunkSize || chunk.is_air()) return chunk;
  ChunkDraft draft(std::move(chunk));
  draft.fill(box_mask({{0, layers, 0}, Vec3i(kChunkSize - 1)}), Voxel{});
  return draft.finish();
}

}  // namespace cairn
