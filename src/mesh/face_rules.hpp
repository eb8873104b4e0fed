#pragma once

#include "cairn/mesh.hpp"
#include "world/world_state.hpp"

namespace cairn {

/// How a voxel that is visible, but not in the opaque layer, is meshed.
enum class Build : std::uint8_t { nothing, solid_cube, translucent_cube };

/// Says what becomes of such voxels, and of the faces that touch them, for one table of materials.
class FaceRules {
 public:
  explicit FaceRules(std::shared_ptr<const std::vector<Material>> materials);

  bool is_for(const WorldState& world) const { return materials_ == world.material_table; }

  Build build(Voxel voxel) const {
    return voxel.is_material() ? rules_[voxel.material_id()].build : Build::translucent_cube;
  }

  /// Whether a face of any visible voxel is hidden by `neighbor`, which is one of those.
  bool hides(Voxel voxel, Voxel neighbor) const {
    if (!neighbor.is_material()) return voxel == neighbor;
    const Rule& theirs = rules_[neighbor.material_id()];
    if (theirs.build != Build::translucent_cube) return theirs.build == Build::solid_cube;
    return voxel.is_material() && !voxel.in(Layer::opaque) && rules_[voxel.material_id()].kind == theirs.kind;
  }

 private:
  struct Rule {
    Build build = Build::nothing;
    std::uint32_t kind = 0;  ///< Equal for the states and tints of one block.
  };

  std::shared_ptr<const std::vector<Material>> materials_;
  std::vector<Rule> rules_;
};

}  // namespace cairn
