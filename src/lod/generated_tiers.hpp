#pragma once

#include "lod/collapse.hpp"
#include "world/world_state.hpp"

namespace cairn {

/// The arguments to `collapse` for one chunk: the bricks to compute, and the chunk that has the others.
struct Rebuild {
  BrickSet bricks = 0;
  Chunk rest;
};

/// Decides which bricks of an endless world's coarse tier come from the tier below. They are those whose children
/// differ from what the generator makes. All others are the generator's own, so the tier depends on full detail alone,
/// and not on the order of the edits.
class GeneratedTiers {
 public:
  /// Returns nothing unless the world is endless. `tier` must be above 0.
  static std::optional<GeneratedTiers> of(const WorldState& state, int tier);

  /// Turns the job that a finite world would do for the chunk at `place` into this world's.
  Result<Rebuild> rebuild(const Index& below, Vec3i place, const Rebuild& stale) const;

 private:
  Result<BrickSet> edited_among(const Index& below, Vec3i place, BrickSet bricks) const;

  Index below_;
  Index own_;
};

}  // namespace cairn
