#pragma once

#include "scene/lod_selector.hpp"

namespace cairn {

struct Extraction {
  struct Refusal {
    std::string warning;
    RenderHandle finest;  ///< What to show in the group's place.
  };

  int levels_assigned = 0;
  std::vector<Refusal> refused;
};

/// Whether the group has one threshold fewer than levels, and the thresholds strictly descend.
bool is_well_formed(const LodGroup& group);

/// Registers every LOD group of the scene and its levels with `selector`, replacing the last frame's. It walks only the
/// groups. With no selector it does nothing.
Extraction extract_lod_groups(const HandledScene& handled, LodSelector* selector);

}  // namespace cairn
