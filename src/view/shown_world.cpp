#include "view/shown_world.hpp"

#include "base/error.hpp"
#include "world/chunk_draft.hpp"
#include "world/looks.hpp"
#include "world/terrain_water.hpp"

namespace cairn {
namespace {

/// `noise` is from 0 to `Voxel::kFaintest - 1`. It dithers the cells that are fainter than a colour can be.
Voxel sheer_voxel(Voxel voxel, int coverage, int noise, const MaterialTable& materials) {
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
  if (opacity <= noise) return {};
  return Voxel::colored(color, static_cast<std::uint8_t>(opacity == kTerrainWaterOpacity ? opacity - 1 : opacity));
}

}  // namespace

bool ShownWorld::is_version_of(const ShownWorld& other) const {
  const WorldState& before = Internals::state(other.snapshot);
  const WorldState& after = Internals::state(snapshot);
  if (shows_looks != other.shows_looks) return false;
  if (top != other.top || before.tiers[0].source() != after.tiers[0].source()) return false;
  if (before.endless != after.endless || before.tiers.size() != after.tiers.size()) return false;
  return before.material_table == after.material_table || before.material_table->starts_with(*after.material_table) ||
         after.material_table->starts_with(*before.material_table);
}

Result<Chunk> ShownWorld::chunk(const TierChunk& place) const {
  if (layers(place) == 0) return Chunk{};
  CAIRN_ASSIGN(Chunk whole, Internals::state(snapshot).tiers[place.tier].chunk(place.index));
  return lowest_layers(with_sheer_cells(std::move(whole), place.tier), layers(place));
}

Chunk ShownWorld::with_sheer_cells(Chunk chunk, int tier) const {
  if (!chunk.has_looks()) return chunk;
  if (!shows_looks || tier == 0) return chunk.with_looks({});
  Looks looks(chunk);
  const Chunk sheer = std::exchange(looks.channels[Looks::kCoverage], {});
  if (sheer.is_air()) return chunk;
  ChunkDraft draft(std::move(chunk));
  for (int number = 0; number < kChildren; ++number) {
    sheer.brick(number).for_each_voxel([&](int cell, Voxel coverage) {
      const Vec3i at = child_position(number) * kBrickSize + cell_position(cell);
      const int noise = (7 * at.x + 9 * at.y + 5 * at.z) % Voxel::kFaintest;
      draft.set(at, sheer_voxel(draft.at(at), Looks::coverage_in(coverage), noise, *render_materials));
    });
  }
  return draft.finish().with_looks(looks.channels);
}

Chunk lowest_layers(Chunk chunk, int layers) {
  if (layers == kChunkSize || chunk.is_air()) return chunk;
  return without_cells(chunk, box_mask({{0, layers, 0}, Vec3i(kChunkSize - 1)}));
}

}  // namespace cairn
