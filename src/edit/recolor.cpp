// Add, remove, paint and replace: each puts one voxel in those cells of a shape that pass a test.

#include "base/error.hpp"
#include "edit/brush.hpp"
#include "edit/edit_metadata.hpp"
#include "edit/ink.hpp"

namespace cairn {
namespace {

/// Selects the cells of a chunk that a brush may change.
using Filter = std::function<ChunkMask(const Chunk&)>;

ChunkEdit fill_chunk(const Selection& selection, const Filter& filter, Voxel voxel, Vec3i place, const Chunk& before) {
  const bool covered = selection.cover(chunk_box(place)) == Cover::all;
  if (covered && !filter) return {Chunk(voxel), count_unlike(before, voxel)};
  ChunkMask cells = covered ? ChunkMask::all() : selection.mask_of(place);
  if (filter) cells &= filter(before);
  if (cells == ChunkMask::all()) return {Chunk(voxel), count_unlike(before, voxel)};
  ChunkDraft draft(before);
  const int changed = put_voxel(draft, before, cells, voxel);
  return {changed != 0 ? draft.finish() : Chunk(), changed};
}

Result<Brush> filling(const Shape& shape, const WorldState& world, Voxel voxel, const Filter& filter = {}) {
  CAIRN_ASSIGN(const Selection selection, select_shape(shape, world));
  return Brush{.bounds = selection.bounds,
               .may_touch = [cover = selection.cover](const Box& cells) { return cover(cells) != Cover::none; },
               .fills_air = !filter && !voxel.is_air(),
               .uncovers = !voxel.in(Layer::opaque),
               .edit = [=](Vec3i place, const Chunk& before) -> Result<ChunkEdit> {
                 return fill_chunk(selection, filter, voxel, place, before);
               }};
}

}  // namespace

Result<void> check(const Add& add) {
  return check_shape(add.shape).and_then([&] { return check_ink(add.ink); });
}

Result<void> check(const Remove& remove) { return check_shape(remove.shape); }

Result<void> check(const Paint& paint) {
  return check_shape(paint.shape).and_then([&] { return check_ink(paint.ink); });
}

Result<void> check(const Replace& replace) {
  if (replace.within) CAIRN_TRY(check_shape(*replace.within));
  return check_ink(replace.to);
}

Result<Brush> brush_for(const Add& add, WorldState& world) {
  return filling(add.shape, world, voxel_of(add.ink, world));
}

Result<Brush> brush_for(const Remove& remove, WorldState& world) {
  CAIRN_ASSIGN(Brush brush, filling(remove.shape, world, Voxel{}));
  if (!remove.with_entities) return brush;
  brush.finish = [shape = remove.shape](const WorldState& before, WorldState& after) {
    return select_shape(shape, before).and_then([&](const Selection& cells) { return remove_entities(cells, after); });
  };
  return brush;
}

Result<Brush> brush_for(const Paint& paint, WorldState& world) {
  return filling(paint.shape, world, voxel_of(paint.ink, world), [](const Chunk& chunk) { return chunk.mask(); });
}

Result<Brush> brush_for(const Replace& replace, WorldState& world) {
  const auto matches = [from = replace.from, table = world.material_table](Voxel voxel) {
    if (const Color* color = std::get_if<Color>(&from)) return voxel.color(*table) == *color;
    if (!voxel.is_material()) return false;
    const Material& held = (*table)[voxel.material_id()];
    const auto& wanted = std::get<Material>(from);
    return wanted.block.empty() ? held == wanted : held.block == wanted.block;
  };
  return filling(replace.within.value_or(Box::everywhere()), world, voxel_of(replace.to, world),
                 [=](const Chunk& chunk) { return chunk.cells_where(matches); });
}

}  // namespace cairn
