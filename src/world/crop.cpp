#include "base/error.hpp"
#include "world/chunk_draft.hpp"
#include "world/derive_colors.hpp"
#include "world/world_state.hpp"

namespace cairn {
namespace {

Result<Index> crop_tier(const Index& before, const Box& region, std::span<const Material> materials) {
  if (region.contains(before.bounds())) return before;
  CAIRN_ASSIGN(std::vector<Vec3i> chunks, before.chunks_in(region));
  const auto crop_chunk = [&](Vec3i place) -> Result<std::optional<Chunk>> {
    CAIRN_ASSIGN(Chunk chunk, before.chunk(place));
    const Box whole = chunk_box(place);
    if (region.contains(moved(chunk.bounds(), whole.min))) return chunk;
    const Box kept = region.clipped(whole);
    ChunkDraft draft(chunk);
    draft.fill(~box_mask({kept.min - whole.min, kept.max - whole.min}), Voxel{});
    return draft.finish();
  };
  CAIRN_ASSIGN(const Index cropped, with_each(Index{}, chunks, crop_chunk));

  // Only the chunks at the cut have gained surface.
  std::erase_if(chunks, [&](Vec3i place) {
    const Box whole = chunk_box(place);
    return whole.min.x > region.min.x && whole.min.y > region.min.y && whole.min.z > region.min.z &&
           whole.max.x < region.max.x && whole.max.y < region.max.y && whole.max.z < region.max.z;
  });
  return derive_colors(cropped, chunks, before, materials);
}

}  // namespace

Result<Snapshot> Snapshot::cropped(const Box& region) const {
  WorldState state = *state_;
  for (int tier = 0; tier < std::ssize(state.tiers); ++tier) {
    CAIRN_ASSIGN(state.tiers[tier], crop_tier(state_->tiers[tier], region.at_tier(tier), state.materials()));
  }
  return Internals::snapshot(std::move(state));
}

}  // namespace cairn
