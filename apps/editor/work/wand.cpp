#include "work/wand.hpp"

#include "cairn/blocks.hpp"

namespace cairn::editor {
namespace {

Result<Snapshot> mask_of_edit(const Snapshot& world, const Edit& edit) {
  return preview(world, edit, {255, 70, 225}, 130);
}

}  // namespace

Result<Snapshot> mask_of_shape(const Snapshot& world, const Shape& shape) { return mask_of_edit(world, Remove{shape}); }

Result<Snapshot> mask_of_ink(const Snapshot& world, const Ink& ink, const Shape& within) {
  CAIRN_ASSIGN(const Material air, block_material("air"));
  const Material* material = std::get_if<Material>(&ink);
  if (material != nullptr && !material->block.empty())
    return mask_of_edit(world, ReplaceBlocks{material->block.substr(0, material->block.find('[')), Ink(air), within});
  // `Replace` takes a colour to mean the materials of that colour too, such as one that glows, so those are taken out.
  World others(world);
  for (const Material& other : world.materials()) {
    if (material == nullptr && other.color == color_of(ink)) CAIRN_TRY(others.apply(Replace{other, air, within}));
  }
  return mask_of_edit(others.snapshot(), Replace{ink, air, within});
}

Result<Snapshot> mask_from(const Snapshot& world, Vec3i cell, SelectMode mode) {
  const Box within = box_around(cell, kLargestBrush).clipped(bounds_of(world));
  if (mode != SelectMode::color) return mask_of_shape(world, Flood{cell, within, mode == SelectMode::connected});
  CAIRN_ASSIGN(const std::optional<Ink> ink, ink_at(world, cell));
  return ink ? mask_of_ink(world, *ink, within) : Result<Snapshot>();
}

Result<Snapshot> joined_masks(const Snapshot& first, const Snapshot& second) {
  World both(first);
  const Stamp stamp{second, bounds_of(second).min};
  CAIRN_TRY(both.apply(stamp));
  return both.snapshot();
}

Result<Snapshot> masked(const Snapshot& world, const Snapshot& mask) {
  const Box bounds = bounds_of(mask);
  World rest;
  CAIRN_TRY(rest.apply(Add{bounds, Color{}}));
  CAIRN_TRY(rest.apply(Remove{Stencil{mask}}));
  CAIRN_ASSIGN(Snapshot cropped, world.cropped(bounds));
  World part(std::move(cropped));
  CAIRN_TRY(part.apply(Remove{Stencil{rest.snapshot()}, /*with_entities=*/true}));
  return part.snapshot();
}

}  // namespace cairn::editor
