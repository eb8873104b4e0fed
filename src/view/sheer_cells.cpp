#include "view/sheer_cells.hpp"

#include "world/terrain_water.hpp"

namespace cairn {

Voxel sheer_voxel(Voxel voxel, int coverage, Vec3i cell, const MaterialTable& materials) {
  if (coverage == 0) return voxel;
  Color color = kEarthColor;
  int opacity = coverage;
  if (voxel.is_material()) {
    const RenderMaterial& material = materials.of(voxel.material_id(), 1);
    // A colour cannot glow.
    if (material.emission > 0) return voxel;
    color = material.color;
    opacity = (opacity * material.opacity + 127) / 255;
  } else {
    color = voxel.color({}).value_or(kEarthColor);
    opacity = (opacity * voxel.opacity({}) + 127) / 255;
  }
  if (opacity == 255) return voxel;
  // This dithers the cells that are fainter than a colour can be.
  const Vec3i at = cell & (kChunkSize - 1);
  if (opacity <= (7 * at.x + 9 * at.y + 5 * at.z) % Voxel::kFaintest) return {};
  return Voxel::colored(color, static_cast<std::uint8_t>(opacity == kTerrainWaterOpacity ? opacity - 1 : opacity));
}

std::vector<SheerCell> sheer_cells(const Chunk& chunk, const MaterialTable& materials) {
  std::vector<SheerCell> cells;
  const Chunk coverages = chunk.look(Looks::kCoverage);
  for (int number = 0; number < kChildren && !coverages.is_air(); ++number) {
    if (coverages.brick(number).is_air()) continue;
    coverages.brick(number).for_each_voxel([&](int cell, Voxel coverage) {
      const Vec3i at = child_position(number) * kBrickSize + cell_position(cell);
      const Voxel own = chunk.at(at);
      if (const Voxel shown = sheer_voxel(own, Looks::coverage_in(coverage), at, materials); shown != own)
        cells.push_back({at, shown});
    });
  }
  return cells;
}

ChunkMask sheer_mask(std::span<const SheerCell> cells) {
  ChunkMask mask;
  for (const auto& [cell, shown] : cells) mask.words[column_number(cell.x, cell.z)] |= 1u << cell.y;
  return mask;
}

std::vector<SheerGroup> sheer_groups(const Chunk& chunk, std::span<const SheerCell> cells, const ChunkMask& solid,
                                     const MaterialTable& materials) {
  const Chunk coverages = chunk.look(Looks::kCoverage);
  const auto hides = [&](Vec3i beyond, std::uint8_t opacity) {
    if (chunk_of(beyond) != Vec3i(0)) return false;
    if ((solid.words[column_number(beyond.x, beyond.z)] >> beyond.y & 1) != 0) return true;
    const int coverage = Looks::coverage_in(coverages.at(beyond));
    return coverage != 0 && materials.medium(sheer_voxel(chunk.at(beyond), coverage, beyond, materials), 1) == opacity;
  };
  std::vector<SheerGroup> groups;
  for (const auto& [cell, shown] : cells) {
    if (shown.is_air()) continue;
    if (groups.empty() || groups.back().count == SheerGroup::kCells) groups.emplace_back();
    SheerGroup& group = groups.back();
    const int number = group.count++;
    for (int axis = 0; axis < 3; ++axis) group.coordinates[axis][number] = static_cast<std::uint8_t>(cell[axis]);
    group.colors[number] = std::bit_cast<Pixel>(shown.bits());
    for (int face = 0; face < 6; ++face) {
      if (!hides(cell + normal(static_cast<Face>(face)), shown.opacity({})))
        group.open_faces[number] |= static_cast<std::uint8_t>(1 << face);
    }
  }
  groups.shrink_to_fit();
  return groups;
}

}  // namespace cairn
