#pragma once

#include <deque>
#include <unordered_map>

#include "blocks/material_table.hpp"
#include "cairn/mesh.hpp"
#include "cairn/model_table.hpp"
#include "world/world_state.hpp"

namespace cairn {

/// Offsets into the table of faces: a range for each side that can cull them, and a last range that nothing culls.
using ModelGroups = std::array<std::uint32_t, 8>;

/// How one kind of voxel is meshed.
struct CellRule {
  Body cube = Body::none;              ///< The cube that fills the cell, if any. It may be the water around a model.
  Sides covers = 0;                    ///< The sides of the cell that it covers completely.
  std::uint32_t medium = 0;            ///< Transparent cubes of one medium have no face between them. Others have 0.
  std::span<const ModelGroups> model;  ///< One for each variant.

  /// Whether it hides the `face` of a neighbouring cube.
  bool hides(std::uint32_t cube_medium, Face face) const {
    return (covers >> static_cast<int>(opposite_of(face)) & 1) != 0 || (medium != 0 && medium == cube_medium);
  }
};

/// Whether water and lava are meshed as cubes, as `Mesher` promises, or at their levels: see `FluidSpan`.
enum class FluidShape : std::uint8_t { cubes, levels };

/// An immutable table of how each of a world's materials is meshed.
class FaceRules {
 public:
  /// Without `models`, every tier is meshed in cubes, as the coarse tiers always are.
  static Result<std::shared_ptr<const FaceRules>> make(const WorldState& world,
                                                       const std::optional<BlockModels>& models,
                                                       FluidShape fluids = FluidShape::cubes);

  /// Rebuilds `rules`, which may be null, unless they were made for this world's materials.
  static Result<void> refresh(std::shared_ptr<const FaceRules>& rules, const WorldState& world,
                              const std::optional<BlockModels>& models, FluidShape fluids = FluidShape::cubes);

  const CellRule& of(Voxel voxel, int tier) const {
    return voxel.is_material() ? tiers_[level(tier)].rules[voxel.material_id()] : by_tag_[voxel.bits() >> 24];
  }
  const CubeLook& cube(std::uint32_t material, int tier) const { return *tiers_[level(tier)].cubes[material]; }

  /// Whether some voxels in the chunk's opaque layer may not be solid cubes.
  bool reshapes_cubes(const Chunk& chunk, int tier) const {
    return reshapes_cubes_ && !render_materials_->keeps_cubes(chunk, level(tier));
  }
  bool has_fluid_levels(int tier) const { return level(tier) == 0 && fluids_ == FluidShape::levels; }

  const MaterialTable& render_materials() const { return *render_materials_; }
  std::span<const ModelFace> faces() const { return faces_; }
  std::span<const Image> textures() const { return textures_; }

 private:
  struct Tier {
    std::vector<CellRule> rules;
    std::vector<const CubeLook*> cubes;
  };

  int level(int tier) const { return tier > 0 || !has_models_ ? 1 : 0; }

  void add(std::uint32_t id, int tier);
  void add_faces(std::span<const ModelQuad> quads, const RenderMaterial& render_material,
                 std::vector<ModelFace>& faces);
  std::span<const ModelGroups> add_model(const RenderMaterial& render_material);
  const CubeLook* add_cube(const RenderMaterial& render_material);

  std::shared_ptr<const MaterialList> materials_;
  std::shared_ptr<const MaterialTable> render_materials_;
  bool has_models_ = false;
  bool reshapes_cubes_ = false;
  FluidShape fluids_ = FluidShape::cubes;
  std::array<CellRule, 256> by_tag_;
  std::array<Tier, 2> tiers_;
  std::vector<ModelFace> faces_;
  std::vector<Image> textures_;
  std::unordered_map<const Texture*, std::uint32_t> texture_numbers_;
  std::unordered_map<const RenderMaterial*, CubeLook> cubes_;
  std::deque<std::vector<ModelGroups>> models_;
  std::deque<std::vector<ModelFace>> cube_sides_;
};

}  // namespace cairn
