#include "gpu/visible_faces.hpp"

#include "base/error.hpp"
#include "view/bodies.hpp"
#include "world/neighbors.hpp"

namespace cairn::gpu {
namespace {

/// Adds to `backed` each of `candidates` whose neighbour in the next chunk passes `test`. The candidates lie on one
/// side.
template <typename Test>
void add_backed(const ChunkMask& candidates, const Chunk& beyond, Face face, const Test& test, ChunkMask& backed) {
  if (beyond.is_uniform()) {
    if (test(beyond.uniform())) backed |= candidates;
    return;
  }
  candidates.for_each([&](int bit) {
    if (test(beyond.at(mask_cell(bit) + normal(face)))) backed.set(bit);
  });
}

bool is_plain(const Chunk& chunk, const Bodies& bodies) {
  for (int brick = 0; brick < kChildren; ++brick) {
    if (!bodies.is_plain(chunk.brick(brick))) return false;
  }
  return true;
}

/// Returns the cells whose neighbour across `face` is solid. The result is exact only for those in `wanted`.
ChunkMask against_solid(const VisibleFaces& own, const ChunkMask& wanted, Face face, const Bodies& bodies) {
  const Chunk& beyond = own.around[static_cast<int>(face)];
  if (is_plain(beyond, bodies)) return covered(own.solid, beyond, face, Layer::opaque);
  const bool keeps_cubes = bodies.render_materials->keeps_cubes(beyond, bodies.tier);
  ChunkMask backed = covered(own.solid, keeps_cubes ? beyond : Chunk{}, face, Layer::opaque);
  const auto is_solid = [&](Voxel voxel) { return bodies.render_materials->body(voxel, bodies.tier) == Body::solid; };
  add_backed(wanted & ~backed & covered({}, beyond, face, Layer::visible), beyond, face, is_solid, backed);
  return backed;
}

void add_clear_faces(VisibleFaces& own, const std::array<ChunkMask, 6>& against, const Bodies& bodies) {
  const auto medium_of = [&](Voxel voxel) { return bodies.render_materials->cube_medium(voxel, bodies.tier); };
  std::set<std::uint32_t> media;
  own.chunk.cells_where([&](Voxel voxel) {
    if (const std::uint32_t kind = medium_of(voxel); kind != 0) media.insert(kind);
    return false;
  });
  for (const std::uint32_t kind : media) {
    const auto is_alike = [&](Voxel voxel) { return medium_of(voxel) == kind; };
    const ChunkMask cells = own.chunk.cells_where(is_alike);
    for (int side = 0; side < 6; ++side) {
      const auto face = static_cast<Face>(side);
      ChunkMask closed = against[side] | covered(cells, Chunk{}, face, Layer::visible);
      add_backed(cells & ~closed & covered({}, own.around[side], face, Layer::visible), own.around[side], face,
                 is_alike, closed);
      own.open[side] |= cells & ~closed;
      own.non_solid |= cells & ~closed;
    }
  }
}

Result<void> add_fluid_faces(VisibleFaces& own, const ShownWorld& world, Vec3i index) {
  const auto neighbor = [&](Vec3i offset) { return world.chunk({0, index + offset}); };
  CAIRN_ASSIGN(own.partial, fluid_sheets(own.chunk, *world.render_materials, neighbor));
  for (const FluidSheet& sheet : own.partial) {
    own.open[static_cast<int>(sheet.face)] |= sheet.cells;
    own.non_solid |= sheet.cells;
    if (sheet.high < glsl::kFullFluid) own.lowered |= sheet.cells;
  }
  std::erase_if(own.partial, std::mem_fn(&FluidSheet::is_whole));
  return {};
}

}  // namespace

Result<VisibleFaces> VisibleFaces::of(const ShownWorld& world, const TierChunk& place) {
  VisibleFaces own;
  CAIRN_ASSIGN(own.chunk, world.chunk(place));
  if (own.chunk.is_air()) return own;
  for (int side = 0; side < 6; ++side) {
    CAIRN_ASSIGN(own.around[side], world.chunk({place.tier, place.index + normal(static_cast<Face>(side))}));
  }
  const Bodies bodies{world.render_materials.get(), place.tier};
  const auto cells = [&](Body body) {
    return own.chunk.cells_where(
        [&](Voxel voxel) { return bodies.render_materials->body(voxel, bodies.tier) == body; });
  };
  const bool plain = is_plain(own.chunk, bodies);
  own.solid = plain ? own.chunk.mask(Layer::opaque) : cells(Body::solid);
  const ChunkMask visible = plain ? own.solid : own.chunk.mask(Layer::visible);
  std::array<ChunkMask, 6> against;
  for (int side = 0; side < 6; ++side) {
    against[side] = against_solid(own, visible, static_cast<Face>(side), bodies);
    own.open[side] = own.solid & ~against[side];
  }
  if (plain) return own;
  own.non_solid = own.models = cells(Body::model);
  add_clear_faces(own, against, bodies);
  if (place.tier == 0) CAIRN_TRY(add_fluid_faces(own, world, place.index));
  return own;
}

}  // namespace cairn::gpu
