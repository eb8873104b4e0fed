#include "edit/editor.hpp"

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "edit/edit_metadata.hpp"
#include "lod/ladder.hpp"
#include "world/derive_colors.hpp"

namespace cairn {
namespace {

/// Returns the changed chunks, plus each neighbour whose shared side the brush may touch.
std::vector<Vec3i> with_touching(const Brush& brush, std::vector<Vec3i> chunks) {
  for (std::size_t i = 0, count = chunks.size(); i < count; ++i) {
    for (int face = 0; face < 6; ++face) {
      const Vec3i next = chunks[i] + normal(static_cast<Face>(face));
      Box side = chunk_box(chunks[i]);
      const int axis = face / 2;
      side.min[axis] = side.max[axis] = face % 2 == 0 ? side.min[axis] : side.max[axis];
      if (kAllChunks.contains(next) && brush.may_touch(side)) chunks.push_back(next);
    }
  }
  std::ranges::sort(chunks, CellOrder{});
  chunks.erase(std::ranges::unique(chunks).begin(), chunks.end());
  return chunks;
}

std::vector<Vec3i> places_of(std::span<const PlacedChunk> chunks) {
  std::vector<Vec3i> places(chunks.size());
  std::ranges::transform(chunks, places.begin(), &PlacedChunk::index);
  return places;
}

}  // namespace

Result<Editor> Editor::begin(History& history) {
  CAIRN_ASSIGN(const Snapshot start, history.begin());
  WorldState state = Internals::full_detail(start);
  state.material_table = history.longest_materials(state.material_table);
  // Tiers are updated only around an edit, so coarse cells that stand for cropped voxels would never be removed.
  if (std::exchange(state.has_cropped_tiers, false)) {
    const LodRule rule = state.lod_rule;
    CAIRN_ASSIGN(state, build_ladder(std::move(state), rule));
  }
  return Editor(history, with_lazy_tiers(std::move(state)));
}

Result<void> Editor::apply(const Brush& brush) {
  const WorldState before = state_;
  CAIRN_TRY(for_each_batch(brush, before,
                           [&](std::span<const Vec3i> batch) { return apply_batch(brush, before.tiers[0], batch); }));
  if (!brush.finish) return {};
  CAIRN_ASSIGN(const std::uint64_t more, brush.finish(before, state_));
  changed_ += more;
  return {};
}

Result<void> Editor::apply_batch(const Brush& brush, const Index& before, std::span<const Vec3i> batch) {
  std::vector<ChunkEdit> edits(batch.size());
  CAIRN_TRY(parallel_for(batch.size(), [&](std::size_t i) -> Result<void> {
    CAIRN_ASSIGN(const Chunk chunk, before.chunk(batch[i]));
    CAIRN_ASSIGN(edits[i], brush.edit(batch[i], chunk));
    return {};
  }));
  std::vector<PlacedChunk> made;
  for (std::size_t i = 0; i < batch.size(); ++i) {
    if (edits[i].changed == 0) continue;
    changed_ += edits[i].changed;
    made.push_back({batch[i], std::move(edits[i].chunk)});
  }
  if (made.empty()) return {};

  const std::vector<Vec3i> edited = places_of(made);
  CAIRN_ASSIGN(Index after, with_chunks(state_.tiers[0], std::move(made)));
  if (brush.uncovers) {
    CAIRN_ASSIGN(after, derive_colors(after, with_touching(brush, edited), before, state_.materials()));
  }
  return take(std::move(after), before, edited);
}

Result<void> Editor::replace(std::vector<PlacedChunk> chunks, std::uint64_t changed) {
  changed_ += changed;
  const Index before = state_.tiers[0];
  const std::vector<Vec3i> edited = places_of(chunks);
  CAIRN_ASSIGN(Index after, with_chunks(before, std::move(chunks)));
  return take(std::move(after), before, edited);
}

Result<Index> Editor::with_chunks(const Index& index, std::vector<PlacedChunk> chunks) {
  for (const PlacedChunk& each : chunks) unspilled_bytes_ += each.chunk.memory_bytes() + sizeof(Slot);
  return index.with(std::move(chunks));
}

Result<void> Editor::take(Index after, const Index& before, std::span<const Vec3i> edited) {
  CAIRN_ASSIGN(const std::uint64_t kept, remember_imported(state_, Metadata::imported_blocks, before, edited));
  unspilled_bytes_ += kept;
  state_.tiers[0] = std::move(after);
  CAIRN_TRY(drop_replaced_block_entities(before, edited, state_));
  if (unspilled_bytes_ <= state_.memory_cap / 16) return {};
  unspilled_bytes_ = 0;
  CAIRN_ASSIGN(WorldState spilled, history_->spill(std::move(state_)));
  state_ = with_lazy_tiers(std::move(spilled));
  return {};
}

Result<std::uint64_t> Editor::commit() && {
  if (changed_ != 0) {
    CAIRN_TRY(history_->commit(std::move(state_)));
  } else if (history_->in_stroke()) {
    CAIRN_TRY(history_->commit(Internals::full_detail(history_->snapshot())));
  }
  return changed_;
}

Result<std::uint64_t> Editor::show() && {
  if (changed_ == 0) return 0;
  CAIRN_ASSIGN(WorldState whole, with_all_tiers(std::move(state_)));
  history_->show(std::move(whole));
  return changed_;
}

}  // namespace cairn
