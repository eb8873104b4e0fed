#pragma once

#include <memory>
#include <span>
#include <vector>

#include "blocks/material_table.hpp"
#include "cairn/pick.hpp"

namespace cairn {

/// A set of the things that a `RayFilter` names, a bit for each.
using Kinds = unsigned;
inline constexpr Kinds kWaterKind = 1;
inline constexpr Kinds kGlassKind = 2;
inline constexpr Kinds kPlantKind = 4;

constexpr Kinds kinds_in(RayFilter filter) {
  return (filter.water ? kWaterKind : 0) | (filter.glass ? kGlassKind : 0) | (filter.plants ? kPlantKind : 0);
}

/// What stops a ray in a cell.
enum class Stop : std::uint8_t {
  none,
  cube,   ///< The whole cell.
  fluid,  ///< Water or lava, which may not fill the cell, and may surround a block model.
  quads,  ///< A block model, which the ray may miss.
};

/// What stops rays, for each of a world's materials. It never changes.
class CellShapes {
 public:
  static Result<std::shared_ptr<const CellShapes>> make(std::span<const Material> materials, const BlockModels& models);

  const MaterialTable& table() const { return *table_; }

  /// Whether a ray may enter a cell of full detail and miss what is in it.
  bool has_partial_cells() const { return has_partial_cells_; }

  /// For a ray that passes the kinds in `passed`.
  Stop stop(Voxel voxel, int tier, Kinds passed) const {
    if (!voxel.is_material()) return stop_of_color(voxel, passed);
    const Entry entry = entries_[voxel.material_id()][tier > 0 ? 1 : 0];
    if (entry.in_water && (passed & kWaterKind) == 0) return Stop::fluid;
    return (entry.kind & passed) != 0 ? Stop::none : entry.stop;
  }

  /// The same for a voxel that has no material.
  static Stop stop_of_color(Voxel voxel, Kinds passed) {
    return voxel.in((passed & kGlassKind) != 0 ? Layer::opaque : Layer::visible) ? Stop::cube : Stop::none;
  }

 private:
  struct Entry {
    Stop stop = Stop::none;
    std::uint8_t kind = 0;
    bool in_water = false;
  };

  std::shared_ptr<const MaterialTable> table_;
  std::vector<std::array<Entry, 2>> entries_;  ///< At full detail, and in the coarser tiers.
  bool has_partial_cells_ = false;
};

}  // namespace cairn
