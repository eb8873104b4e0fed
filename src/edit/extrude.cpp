// Pulls a flat part of a surface out, or pushes it in.

#include <glm/common.hpp>

#include "base/error.hpp"
#include "edit/brush.hpp"
#include "edit/ink.hpp"

namespace cairn {
namespace {

/// Returns the layers that an extrusion may change, as far as there are coordinates for them.
Box extruded_layers(const Extrude& extrude) {
  const int axis = static_cast<int>(extrude.patch.face) / 2;
  const std::int64_t sign = normal(extrude.patch.face)[axis];
  const std::int64_t first = extrude.patch.seed[axis] + sign * (extrude.distance > 0 ? 1 : extrude.distance + 1);
  const std::int64_t last = extrude.patch.seed[axis] + sign * std::max(extrude.distance, 0);
  Box layers = Box::everywhere();
  const std::int64_t low = std::max<std::int64_t>(std::min(first, last), layers.min[axis]);
  const std::int64_t high = std::min<std::int64_t>(std::max(first, last), layers.max[axis]);
  if (extrude.distance == 0 || low > high) return {};
  layers.min[axis] = static_cast<int>(low);
  layers.max[axis] = static_cast<int>(high);
  return layers;
}

}  // namespace

Result<void> check(const Extrude& extrude) {
  CAIRN_TRY(check(extrude.patch));
  CAIRN_TRY(check_extent("extrusion", Vec3d(std::abs(static_cast<double>(extrude.distance)) - 1)));
  return extrude.ink ? check_ink(*extrude.ink) : Result<void>();
}

Result<Brush> brush_for(const Extrude& extrude, WorldState& world) {
  CAIRN_ASSIGN(const Selection patch, select(extrude.patch, world));
  const int axis = static_cast<int>(extrude.patch.face) / 2;
  const Box layers = extruded_layers(extrude);
  if (layers.empty() || patch.bounds.empty()) return Brush{};
  Box bounds = patch.bounds;
  bounds.min[axis] = layers.min[axis];
  bounds.max[axis] = layers.max[axis];

  const bool pulls = extrude.distance > 0;
  const bool repeats = pulls && !extrude.ink;
  const Voxel ink = pulls && extrude.ink ? voxel_of(*extrude.ink, world) : Voxel{};
  const auto edit = [=, index = world.tiers[0], home = chunk_of(extrude.patch.seed)[axis]](
                        Vec3i place, const Chunk& before) -> Result<ChunkEdit> {
    Vec3i source = place;
    source[axis] = home;
    CAIRN_ASSIGN(const Chunk face, index.chunk(source));
    const Box own = bounds.clipped(chunk_box(place));
    ChunkDraft draft(before);
    int changed = 0;
    patch.mask_of(source).for_each([&](int bit) {
      Vec3i cell = cell_of_bit(source, bit);
      const Voxel voxel = repeats ? face.at(cell) : ink;
      for (int layer = 0; layer <= own.max[axis] - own.min[axis]; ++layer) {
        cell[axis] = own.min[axis] + layer;
        if (before.at(cell) == voxel || (pulls && hides_patch(before.at(cell)))) continue;
        draft.set(cell, voxel);
        ++changed;
      }
    });
    return ChunkEdit{changed != 0 ? draft.finish() : Chunk(), changed};
  };
  return Brush{.bounds = bounds,
               .may_touch = [bounds](const Box& cells) { return !bounds.clipped(cells).empty(); },
               .fills_air = pulls,
               .uncovers = true,
               .edit = edit};
}

}  // namespace cairn
