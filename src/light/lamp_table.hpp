#pragma once

#include <vector>

#include "blocks/material_table.hpp"

namespace cairn {

/// No lamp lights anything farther away than this, in voxels. With a volume's border, it stays within the next chunk.
inline constexpr int kLampReach = 28;

/// No lamplight of any tier lies farther than this outside a world's bounds.
inline constexpr int kLampMargin = kLampReach + 16;

/// Describes the light that one material gives off.
struct Emitter {
  glm::vec3 radiance{};
  int level = 0;  ///< Above 0 for a Minecraft block, whose light follows the game's level and not its area.

  bool emits() const { return radiance != glm::vec3(0); }
  friend bool operator==(const Emitter&, const Emitter&) = default;
};

/// Numbers the ways in which a cell can block light.
using Blocker = std::uint8_t;
inline constexpr Blocker kOpenCell = 0;
inline constexpr Blocker kClosedCell = 1;

/// Says how each material of a world gives off and blocks lamplight.
class LampTable {
 public:
  explicit LampTable(const MaterialTable& materials);

  bool has_lamps() const { return !emitters_.empty(); }

  // The rest needs `has_lamps`.

  const Emitter& emitter(std::uint32_t material_id) const { return emitters_[material_id]; }
  bool emits(Voxel voxel) const { return voxel.is_material() && emitter(voxel.material_id()).emits(); }

  Blocker blocker(Voxel voxel, int tier) const {
    if (voxel.is_material()) return blockers_[tier > 0 ? 1 : 0][voxel.material_id()];
    return voxel.in(Layer::opaque) ? kClosedCell : kOpenCell;
  }

  /// Returns whether light passes from one cell to its neighbour on `side`. As in Minecraft, it does unless the two
  /// together cover that side, so slabs and stairs make a tight roof.
  bool passes(Blocker from, Blocker to, int side) const {
    return ((covers_[from] >> (4 * side) | covers_[to] >> (4 * (side ^ 1))) & 15) != 15;
  }

 private:
  Blocker blocker_for(const RenderMaterial& material);

  std::vector<Emitter> emitters_;
  std::array<std::vector<Blocker>, 2> blockers_;
  std::vector<std::uint32_t> covers_;  // Each `Blocker` has four bits for each `Face`: the quarters that it covers.
};

}  // namespace cairn
