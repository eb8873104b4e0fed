// The calls that edit a `World`, and the preview of an edit.

#include "base/error.hpp"
#include "edit/editor.hpp"
#include "edit/ink.hpp"
#include "lod/difference.hpp"
#include "lod/ladder.hpp"
#include "world/read_box.hpp"

namespace cairn {
namespace {

Chunk differing_in(Voxel voxel, const Chunk& before, const Chunk& after) {
  ChunkDraft draft;
  for (int number = 0; number < kChildren; ++number) {
    draft.fill(number, differing_cells(before.brick(number), after.brick(number)), voxel);
  }
  return draft.finish();
}

/// Returns the box of an edit that only fills or empties a few cells, which are cheaper to write one by one.
const Box* few_cells_of(const Edit& edit) {
  constexpr std::size_t kFewCells = 27;
  const Box* box = nullptr;
  if (const Add* add = std::get_if<Add>(&edit)) box = std::get_if<Box>(&add->shape);
  if (const Remove* remove = std::get_if<Remove>(&edit); remove != nullptr && !remove->with_entities)
    box = std::get_if<Box>(&remove->shape);
  return box != nullptr && array_size(*box) <= kFewCells ? box : nullptr;
}

/// Applies edits in turn. Consecutive small ones become one list of cells, as long as they all cover or all uncover:
/// among those, the order cannot change which colours are derived.
Result<void> apply_all(Editor& editor, std::span<const Edit> edits) {
  std::vector<CellVoxel> cells;
  const auto flush = [&] { return cells.empty() ? Result<void>() : editor.write(std::exchange(cells, {})); };
  for (const Edit& edit : edits) {
    const Box* box = few_cells_of(edit);
    if (box == nullptr) {
      CAIRN_TRY(flush());
      CAIRN_TRY(editor.apply(edit));
      continue;
    }
    const Add* add = std::get_if<Add>(&edit);
    const Voxel voxel = add != nullptr ? voxel_of(add->ink, editor.state()) : Voxel{};
    // A block that is replaced and then put back loses its data, which one list would not notice.
    const bool has_data = editor.state().metadata.contains(Metadata::block_entities);
    if (!cells.empty() && cells.back().voxel != voxel &&
        (has_data || cells.back().voxel.in(Layer::opaque) != voxel.in(Layer::opaque))) {
      CAIRN_TRY(flush());
    }
    for_each_cell(*box, [&](Vec3i cell) { cells.push_back({cell, voxel}); });
  }
  return flush();
}

}  // namespace

Result<void> validate(const Edit& edit) {
  return std::visit([](const auto& each) { return check(each); }, edit);
}

Result<Snapshot> preview(const Snapshot& world, const Edit& edit, Color color, std::uint8_t opacity) {
  CAIRN_TRY(validate(edit));
  WorldState before = Internals::full_detail(world);
  CAIRN_ASSIGN(const Brush brush, prepare_brush(edit, before));
  const Voxel ghost = Voxel::colored(color, opacity);
  const auto changes_in = [&](Vec3i place) -> Result<std::optional<Chunk>> {
    CAIRN_ASSIGN(const Chunk chunk, before.tiers[0].chunk(place));
    CAIRN_ASSIGN(const ChunkEdit made, brush.edit(place, chunk));
    return made.changed != 0 ? std::optional(differing_in(ghost, chunk, made.chunk)) : std::nullopt;
  };
  WorldState shown;
  CAIRN_TRY(for_each_batch(brush, before, [&](std::span<const Vec3i> batch) -> Result<void> {
    CAIRN_ASSIGN(shown.tiers[0], with_each(shown.tiers[0], batch, changes_in));
    return {};
  }));
  CAIRN_ASSIGN(shown, build_ladder(std::move(shown), before.lod_rule));
  return Internals::snapshot(std::move(shown));
}

Result<std::uint64_t> World::apply(const Edit& edit) { return apply({&edit, 1}); }

Result<std::uint64_t> World::apply(std::span<const Edit> edits) {
  for (const Edit& edit : edits) CAIRN_TRY(validate(edit));
  CAIRN_ASSIGN(Editor editor, Editor::begin(*history_));
  CAIRN_TRY(apply_all(editor, edits));
  return std::move(editor).commit();
}

Result<std::uint64_t> World::set(Vec3i cell, Substance value) {
  const CellValue one{cell, value};
  return write({&one, 1});
}

Result<std::uint64_t> World::write(std::span<const CellValue> cells) {
  CAIRN_ASSIGN(Editor editor, Editor::begin(*history_));
  const std::span<const Material> materials = editor.state().materials();
  std::vector<CellVoxel> voxels(cells.size());
  for (std::size_t i = 0; i < cells.size(); ++i) {
    voxels[i].cell = cells[i].cell;
    CAIRN_ASSIGN(voxels[i].voxel, checked_voxel(cells[i].value, materials));
  }
  CAIRN_TRY(editor.write(voxels));
  return std::move(editor).commit();
}

Result<std::uint64_t> World::write(const Box& box, std::span<const Substance> values, ArrayOrder order) {
  CAIRN_TRY(check_array(box, values.size()));
  CAIRN_ASSIGN(Editor editor, Editor::begin(*history_));
  CAIRN_TRY(editor.apply(array_brush(box, values, order, editor.state())));
  return std::move(editor).commit();
}

Result<Substance> World::add_material(const Material& material) {
  const Ink ink = material;
  CAIRN_TRY(check_ink(ink));
  CAIRN_ASSIGN(const Snapshot start, history_->begin());
  WorldState state{.material_table = history_->longest_materials(Internals::full_detail(start).material_table)};
  const Voxel voxel = voxel_of(ink, state);
  history_->keep_materials(state.material_table);
  return voxel.substance();
}

Result<std::uint64_t> World::stroke(const Edit& edit) {
  CAIRN_TRY(validate(edit));
  CAIRN_ASSIGN(Editor editor, Editor::begin(*history_));
  CAIRN_TRY(apply_all(editor, {&edit, 1}));
  return std::move(editor).show();
}

Result<void> World::end_stroke() {
  return history_->in_stroke() ? history_->commit(Internals::full_detail(snapshot())) : Result<void>();
}

void World::cancel_stroke() { history_->abandon(); }

}  // namespace cairn
