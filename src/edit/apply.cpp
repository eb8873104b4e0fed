// The calls that edit a `World`, and the preview of an edit.

#include <atomic>
#include <thread>

#include "base/error.hpp"
#include "cairn/long_edits.hpp"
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

/// Applies a brush to some chunks, and derives no colours.
Result<Index> with_brush(const Index& index, std::span<const Vec3i> places, const Brush& brush) {
  return with_each(index, places, [&](Vec3i place) -> Result<std::optional<Chunk>> {
    CAIRN_ASSIGN(const Chunk chunk, index.chunk(place));
    CAIRN_ASSIGN(const ChunkEdit made, brush.edit(place, chunk));
    return made.changed != 0 ? std::optional(made.chunk) : std::nullopt;
  });
}

/// Makes some chunks of `shown` hold `voxel` where two trees differ, and air elsewhere.
Result<Index> with_differences(const Index& shown, std::span<const Vec3i> places, const Index& before,
                               const Index& after, Voxel voxel) {
  return with_each(shown, places, [&](Vec3i place) -> Result<std::optional<Chunk>> {
    CAIRN_ASSIGN(const Chunk was, before.chunk(place));
    CAIRN_ASSIGN(const Chunk is, after.chunk(place));
    CAIRN_ASSIGN(const Chunk marked, shown.chunk(place));
    return was.is_same(is) && marked.is_air() ? std::nullopt : std::optional(differing_in(voxel, was, is));
  });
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

/// Applies brush `number` of `count`. The calling thread reports after each chunk that it edits itself.
Result<void> apply_reporting(Editor& editor, Brush brush, const ProgressCallback& progress, std::size_t number = 0,
                             std::size_t count = 1) {
  if (!progress) return editor.apply(brush);
  const Box reach = brush.fills_air ? brush.bounds : brush.bounds.clipped(editor.state().tiers[0].bounds());
  const double chunks = std::max(1.0, static_cast<double>(array_size(reach.at_tier(kChunkShift))));
  const std::thread::id caller = std::this_thread::get_id();
  std::atomic<std::uint64_t> done = 0;
  std::atomic<bool> is_cancelled = false;
  brush.edit = [&, edit = std::move(brush.edit)](Vec3i place, const Chunk& before) -> Result<ChunkEdit> {
    const double share = std::min(1.0, static_cast<double>(done++) / chunks);
    const double fraction = (static_cast<double>(number) + share) / static_cast<double>(count);
    if (!is_cancelled && std::this_thread::get_id() == caller && !progress({"editing", fraction})) is_cancelled = true;
    if (is_cancelled) return fail(ErrorCode::cancelled, "the edit was cancelled");
    return edit(place, before);
  };
  return editor.apply(brush);
}

/// Applies edits in turn. Consecutive small ones become one list of cells, as long as they all cover or all uncover:
/// among those, the order cannot change which colours are derived.
Result<void> apply_all(Editor& editor, std::span<const Edit> edits, const ProgressCallback& progress = {}) {
  std::vector<CellVoxel> cells;
  const auto flush = [&] { return cells.empty() ? Result<void>() : editor.write(std::exchange(cells, {})); };
  for (const Edit& edit : edits) {
    const Box* box = few_cells_of(edit);
    if (box == nullptr) {
      CAIRN_TRY(flush());
      CAIRN_ASSIGN(Brush brush, prepare_brush(edit, editor.state()));
      CAIRN_TRY(apply_reporting(editor, std::move(brush), progress, &edit - edits.data(), edits.size()));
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
  return preview(world, {&edit, 1}, color, opacity);
}

Result<Snapshot> preview(const Snapshot& world, std::span<const Edit> edits, Color color, std::uint8_t opacity) {
  const Index& original = Internals::full_detail(world).tiers[0];
  const Voxel ghost = Voxel::colored(color, opacity);
  WorldState edited = Internals::full_detail(world);
  WorldState shown;
  for (const Edit& edit : edits) {
    CAIRN_TRY(validate(edit));
    CAIRN_ASSIGN(const Brush brush, prepare_brush(edit, edited));
    const WorldState before = edited;
    // The result of the last edit is not kept, so that one large edit takes little memory.
    const bool is_last = &edit == &edits.back();
    CAIRN_TRY(for_each_batch(brush, before, [&](std::span<const Vec3i> batch) -> Result<void> {
      CAIRN_ASSIGN(Index after, with_brush(edited.tiers[0], batch, brush));
      CAIRN_ASSIGN(shown.tiers[0], with_differences(shown.tiers[0], batch, original, after, ghost));
      if (!is_last) edited.tiers[0] = std::move(after);
      return {};
    }));
  }
  CAIRN_ASSIGN(shown, build_ladder(std::move(shown), edited.lod_rule));
  return Internals::snapshot(std::move(shown));
}

Result<std::uint64_t> World::apply(const Edit& edit) { return apply({&edit, 1}); }

Result<std::uint64_t> World::apply(std::span<const Edit> edits) { return apply_with_progress(*this, edits, {}); }

Result<std::uint64_t> apply_with_progress(World& world, std::span<const Edit> edits, const ProgressCallback& progress) {
  for (const Edit& edit : edits) CAIRN_TRY(validate(edit));
  CAIRN_ASSIGN(Editor editor, Editor::begin(Internals::history(world)));
  CAIRN_TRY(apply_all(editor, edits, progress));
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
  return write_with_progress(*this, box, values, order, {});
}

Result<std::uint64_t> write_with_progress(World& world, const Box& box, std::span<const Substance> values,
                                          ArrayOrder order, const ProgressCallback& progress) {
  CAIRN_TRY(check_array(box, values.size()));
  CAIRN_ASSIGN(Editor editor, Editor::begin(Internals::history(world)));
  CAIRN_TRY(apply_reporting(editor, array_brush(box, values, order, editor.state()), progress));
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
