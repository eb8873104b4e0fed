#pragma once

// How each material of a world is drawn and meshed.

#include <deque>
#include <set>

#include "blocks/model.hpp"
#include "cairn/block_models.hpp"
#include "world/cells.hpp"
#include "world/voxel.hpp"

namespace cairn {

enum class Body : std::uint8_t {
  none,
  solid,  ///< A cube that hides what is behind it.
  clear,  ///< A cube that is blended. Like neighbours have no face between them.
  model,  ///< Quads.
};

struct RenderMaterial {
  Body body = Body::solid;
  Color color;  ///< Of a cube with no textures.
  std::uint8_t opacity = 255;
  float emission = 0;

  /// A model's quads, or a cube's textured sides if it has any. Each cell takes one by `variant_at`.
  std::vector<BlockModel> variants;

  /// The clear cube in the cell: this look itself, the water around a model, or null.
  const RenderMaterial* filling = nullptr;
  /// Of a clear cube: equal for those that are alike, and above 255, which leaves room for the opacities of colours.
  std::uint32_t medium = 0;
  bool is_water = false;

  /// Whether a quad that can be seen through may have to be left out beside a neighbour.
  bool has_inner_faces = false;
  bool casts_shadow = true;  ///< Whether any quad of a model does.

  /// By a hash of 32 bits, which shaders repeat.
  std::size_t variant_at(Vec3i cell) const {
    if (variants.size() < 2) return 0;
    const glm::uvec3 spread = glm::uvec3(cell) * glm::uvec3(0x9E3779B1, 0x85EBCA77, 0xC2B2AE3D);
    const std::uint32_t sum = spread.x + spread.y + spread.z;
    return ((sum ^ sum >> 15) * 0x2C1B3C6D >> 16) % variants.size();
  }
};

/// The looks of one table of materials. It never changes.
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

  /// Equal for voxels that are filled with like clear things, and 0 for those with none. Colours are alike if their
  /// opacities are.
  std::uint32_t medium(Voxel voxel, int tier) const {
    if (!voxel.is_material()) return body(voxel, tier) == Body::clear ? voxel.opacity({}) : 0;
    const RenderMaterial* filling = of(voxel.material_id(), tier).filling;
    return filling != nullptr ? filling->medium : 0;
  }

  /// Whether a quad of `block` that is culled toward `side` is drawn with `neighbor` there, by face visibility.
  bool shows(Voxel block, Voxel neighbor, Face side) const;

  /// Whether every voxel of the opaque layer is `Body::solid`, as it is unless a pack reshapes a cube.
  bool keeps_cubes() const { return keeps_cubes_; }
  bool has_textures() const { return has_textures_; }
  bool has_quads() const { return quad_count_ != 0; }

  /// As `BlockModels::missing_for`.
  const std::set<std::string>& missing() const { return missing_; }

 private:
  class Maker;
  struct Faces;

  BlockModels models_;  // They own the textures.
  std::deque<RenderMaterial> render_materials_;
  std::array<std::vector<const RenderMaterial*>, 2> by_tier_;
  std::unique_ptr<Faces> faces_;
  std::set<std::string> missing_;
  std::size_t quad_count_ = 0;
  bool keeps_cubes_ = true;
  bool has_textures_ = false;
};

}  // namespace cairn
