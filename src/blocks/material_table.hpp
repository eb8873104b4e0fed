#pragma once

// Decides how each material of a world is drawn and meshed.

#include <deque>
#include <set>

#include "blocks/block_light.hpp"
#include "blocks/block_traits.hpp"
#include "blocks/fluid_height-glsl.hpp"
#include "blocks/material_parameters-glsl.hpp"
#include "blocks/model.hpp"
#include "cairn/block_models.hpp"
#include "world/cells.hpp"
#include "world/voxel.hpp"

namespace cairn {

enum class Body : std::uint8_t {
  none,
  solid,  ///< An opaque cube.
  clear,  ///< A transparent cube, or lava at full detail. Neighbours of the same medium have no face between them.
  model,  ///< A block model made of quads.
};

using glsl::MaterialParameters;

/// Holds everything that the renderers and the mesher need to know of one material.
struct RenderMaterial : MaterialParameters {
  RenderMaterial() : MaterialParameters(glsl::kMatte) {}

  Body body = Body::solid;
  Color color;  ///< The base colour of a cube with no textures.
  std::uint8_t opacity = 255;

  /// These hold a model's quads, or a cube's textured sides if it has any. `variant_at` picks one for each cell.
  std::vector<BlockModel> variants;
  /// If the one variant was shrunk to fit its cell, this is the model at its true size, which meshes can hold.
  std::optional<BlockModel> full_size;

  /// This points to the transparent cube that fills the cell: this material itself, the water around a model, or null.
  const RenderMaterial* filling = nullptr;
  /// Transparent cubes with the same medium merge. It is above 255, because plain colours use their opacity as theirs.
  std::uint32_t medium = 0;
  bool is_water = false;
  Fluid fluid = Fluid::none;                     ///< The fluid that it is. For the one that it holds, see `filling`.
  std::uint32_t fluid_level = glsl::kFullFluid;  ///< How high that stands with nothing above it.

  float absorption = 0;  ///< These three are as in `Material`.
  float scattering = 0;
  float anisotropy = 0;

  bool is_block = false;
  BlockLight light;  ///< What a block casts on its surroundings. Its `emission` is only how bright it looks.

  /// Whether the model has see-through quads that a neighbour may cull.
  bool has_inner_faces = false;
  bool casts_shadow = true;  ///< Whether any quad of the model casts a shadow.

  /// Picks a variant by a hash of the position. gpu/shaders/materials.glsl uses the same hash.
  std::size_t variant_at(Vec3i cell) const {
    if (variants.size() < 2) return 0;
    const glm::uvec3 spread = glm::uvec3(cell) * glm::uvec3(0x9E3779B1, 0x85EBCA77, 0xC2B2AE3D);
    const std::uint32_t sum = spread.x + spread.y + spread.z;
    return ((sum ^ sum >> 15) * 0x2C1B3C6D >> 16) % variants.size();
  }
};

/// An immutable table of the `RenderMaterial`s for one world's list of materials.
class MaterialTable {
 public:
  /// Fails if a file that the packs have for one of the materials is damaged.
  static Result<std::shared_ptr<const MaterialTable>> make(std::span<const Material> materials,
                                                           const BlockModels& models);

  MaterialTable();
  MaterialTable(const MaterialTable&) = delete;
  MaterialTable& operator=(const MaterialTable&) = delete;
  ~MaterialTable();

  const BlockModels& models() const { return models_; }
  std::size_t material_count() const { return by_tier_[0].size(); }

  /// Tiers above 0 have no models.
  const RenderMaterial& of(std::uint32_t material_id, int tier = 0) const {
    return *by_tier_[tier > 0 ? 1 : 0][material_id];
  }

  Body body(Voxel voxel, int tier) const {
    if (voxel.is_material()) return of(voxel.material_id(), tier).body;
    if (voxel.is_air()) return Body::none;
    return voxel.in(Layer::opaque) ? Body::solid : Body::clear;
  }

  /// Returns the transparent medium that fills a voxel, or 0 if there is none. Plain colours of equal opacity share
  /// one.
  std::uint32_t medium(Voxel voxel, int tier) const {
    if (!voxel.is_material()) return body(voxel, tier) == Body::clear ? voxel.opacity({}) : 0;
    const RenderMaterial* filling = of(voxel.material_id(), tier).filling;
    return filling != nullptr ? filling->medium : 0;
  }

  /// Returns the fluid that a voxel is or holds. Tiers above 0 have only cubes, and so none.
  Fluid fluid(Voxel voxel, int tier) const {
    const RenderMaterial* filling = tier == 0 && voxel.is_material() ? of(voxel.material_id()).filling : nullptr;
    return filling != nullptr ? filling->fluid : Fluid::none;
  }

  /// Works like `medium`, but leaves out the fluids, whose faces `fluid_sheets` finds.
  std::uint32_t cube_medium(Voxel voxel, int tier) const {
    return fluid(voxel, tier) == Fluid::none ? medium(voxel, tier) : 0;
  }

  /// Returns whether a quad of `block` with the cull face `side` is drawn when `neighbor` lies on that side.
  bool shows(Voxel block, Voxel neighbor, Face side) const;

  /// Returns whether every voxel in the opaque layer of a brick or a chunk is `Body::solid`. That holds unless it has
  /// lava, or a cube that a pack reshapes.
  template <typename Cells>
  bool keeps_cubes(const Cells& cells, int tier) const {
    if (keeps_cubes_ || tier > 0) return true;
    return cells.cells_where([&](Voxel voxel) { return voxel.in(Layer::opaque) && body(voxel, 0) != Body::solid; })
        .none();
  }
  /// Returns the material of `Terrain`'s water, or null if the world has none.
  const RenderMaterial* terrain_water() const { return terrain_water_; }
  bool has_fluids() const { return has_fluids_; }
  bool has_textures() const { return has_textures_; }
  bool has_quads() const { return quad_count_ != 0; }

  /// Returns the blocks that the packs have no model for.
  const std::set<std::string>& missing() const { return missing_; }

 private:
  class Maker;
  struct Faces;

  BlockModels models_;  // They own the textures that the entries point to.
  std::deque<RenderMaterial> entries_;
  std::array<std::vector<const RenderMaterial*>, 2> by_tier_;
  std::unique_ptr<Faces> faces_;
  std::set<std::string> missing_;
  const RenderMaterial* terrain_water_ = nullptr;
  std::size_t quad_count_ = 0;
  bool keeps_cubes_ = true;
  bool has_fluids_ = false;
  bool has_textures_ = false;
};

}  // namespace cairn
