#pragma once

#include "scene/lod_selector.hpp"

namespace cairn {

struct Extraction {
  struct Refusal {
    std::string warning;
    RenderHandle finest;  ///< What to show in the group's place.
  };

  int groups_registered = 0;
  int levels_assigned = 0;
  std::vector<Refusal> refused;
};

/// Whether it has one threshold fewer than levels, and they strictly descend.
bool is_well_formed(const LodGroup& group);

/// States every LOD group and membership of the scene to `selector`, in place of all that it was told before. It walks
/// only the groups. With no selector it does nothing.
Extraction extract_lod_groups(const HandledScene& handled, LodSelector* selector);

}  // namespace cairn
