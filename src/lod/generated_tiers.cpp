#include "lod/generated_tiers.hpp"

#include "base/error.hpp"
#include "lod/difference.hpp"
#include "world/generation.hpp"

namespace cairn {

std::optional<GeneratedTiers> GeneratedTiers::of(const WorldState& state, int tier) {
  if (!state.endless) return std::nullopt;
  GeneratedTiers made;
  made.below_ = generated_tier(*state.endless, tier - 1, state.tiers[0].source());
  made.own_ = generated_tier(*state.endless, tier, state.tiers[0].source());
  return made;
}

Result<BrickSet> GeneratedTiers::edited_among(const Index& below, Vec3i place, BrickSet bricks) const {
  BrickSet edited = 0;
  for (int number = 0; number < 8; ++number) {
    const Vec3i octant = octant_position(number);
    const BrickSet parents = bricks & bricks_in({octant * (kChunkSize / 2), (octant + 1) * (kChunkSize / 2) - 1});
    if (parents == 0) continue;
    const Vec3i child = 2 * place + octant;
    CAIRN_ASSIGN(const Slot slot, below.slot(child));
    if (slot.is_unmade()) continue;
    CAIRN_ASSIGN(const Chunk now, below.load(slot, child));
    CAIRN_ASSIGN(const Chunk generated, below_.chunk(child));
    for_each_bit(parents, [&](int parent) {
      const Vec3i first = (child_position(parent) & 1) * (2 * kBrickSize);
      if (!difference(now, generated, bricks_in({first, first + (2 * kBrickSize - 1)})).empty())
        edited |= BrickSet{1} << parent;
    });
  }
  return edited;
}

Result<Rebuild> GeneratedTiers::rebuild(const Index& below, Vec3i place, const Rebuild& stale) const {
  CAIRN_ASSIGN(const BrickSet edited, edited_among(below, place, stale.bricks));
  if (edited == stale.bricks) return stale;
  CAIRN_ASSIGN(Chunk generated, own_.chunk(place));
  if (difference(stale.rest, generated, stale.bricks & ~edited).empty()) return Rebuild{edited, stale.rest};
  // An edit was taken back, so start again from the generator's chunk.
  CAIRN_ASSIGN(const BrickSet all, edited_among(below, place, kAllBricks));
  return Rebuild{all, std::move(generated)};
}

}  // namespace cairn
