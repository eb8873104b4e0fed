#pragma once

#include <array>
#include <map>

#include "path/emitter.hpp"
#include "path/tables.hpp"

namespace cairn::paths {

/// What the path tracer knows of one world's list of materials.
struct WorldMaterials {
  struct Entry {
    uint material = kMatteMaterial;  ///< The address of its record.
    uint filling = kMatteMaterial;   ///< That of the cube or the fluid in its cell.
    uint color = 0;                  ///< The `pack_rgba` of that.
    bool has_quads = false;          ///< Whether the colour depends on the point.
    const Emitter* emitter = nullptr;
  };

  const Entry& of(Voxel voxel, int tier) const { return entries[2 * voxel.material_id() + (tier > 0 ? 1 : 0)]; }

  /// Returns the address of the material of a plain colour that is not opaque.
  uint of_translucent(Voxel voxel) const {
    return voxel.bits() >> 24 == kPlainWaterOpacity ? plain_water : kTintedMaterial;
  }

  std::vector<Entry> entries;
  uint plain_water = kTintedMaterial;
  uint address = 0;  ///< Of the same addresses, for a shader.
  bool has_emitters = false;
};

/// Writes the records of a frame's materials. Equal ones are shared.
class PathMaterials {
 public:
  /// `tables` must be empty.
  explicit PathMaterials(Tables& tables);

  /// The result lives as long as this does. So must `table`.
  const WorldMaterials& of(const MaterialTable& table, Tables& tables);

  /// Whether any material so far is more than matte.
  bool has_finishes() const { return addresses_.size() > 1; }

 private:
  using Record = std::array<uint, kPathMaterialWords>;

  WorldMaterials::Entry entry_for(const RenderMaterial& material, const MaterialTable& table, Tables& tables);

  std::map<const MaterialTable*, WorldMaterials> worlds_;
  std::map<const RenderMaterial*, Emitter> emitters_;
  std::map<Record, uint> addresses_;
};

/// Adds the table of GGX's directional albedo, and returns its address.
uint add_gloss_table(Tables& tables);

}  // namespace cairn::paths
