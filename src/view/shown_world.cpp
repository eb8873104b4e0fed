#include "view/shown_world.hpp"

#include "base/error.hpp"
#include "view/sheer_cells.hpp"
#include "world/chunk_draft.hpp"

namespace cairn {

bool ShownWorld::is_version_of(const ShownWorld& other) const {
  const WorldState& before = Internals::state(other.snapshot);
  const WorldState& after = Internals::state(snapshot);
  if (shows_looks != other.shows_looks) return false;
  if (top != other.top || before.tiers[0].source() != after.tiers[0].source()) return false;
  if (before.endless != after.endless || before.tiers.size() != after.tiers.size()) return false;
  return before.material_table == after.material_table || before.material_table->starts_with(*after.material_table) ||
         after.material_table->starts_with(*before.material_table);
}

Result<Chunk> ShownWorld::chunk(const TierChunk& place) const {
  if (layers(place) == 0) return Chunk{};
  CAIRN_ASSIGN(Chunk whole, Internals::state(snapshot).tiers[place.tier].chunk(place.index));
  return lowest_layers(with_sheer_cells(std::move(whole), place.tier), layers(place));
}

Chunk ShownWorld::with_sheer_cells(Chunk chunk, int tier) const {
  if (!chunk.has_looks()) return chunk;
  if (!shows_looks || tier == 0) return chunk.with_looks({});
  Looks looks(chunk);
  if (std::exchange(looks.channels[Looks::kCoverage], {}).is_air()) return chunk;
  ChunkDraft draft(chunk);
  for (const auto& [cell, shown] : sheer_cells(chunk, *render_materials)) draft.set(cell, shown);
  return draft.finish().with_looks(looks.channels);
}

Chunk lowest_layers(Chunk chunk, int layers) {
  if (layers == kChunkSize || chunk.is_air()) return chunk;
  return without_cells(chunk, box_mask({{0, layers, 0}, Vec3i(kChunkSize - 1)}));
}

}  // namespace cairn
