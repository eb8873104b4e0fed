// Applies brushes to a world: it edits the chunks, derives the colours of newly exposed voxels, and updates the tiers.

#include <glm/common.hpp>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "edit/brush.hpp"
#include "edit/edit_metadata.hpp"
#include "edit/history.hpp"
#include "lod/difference.hpp"
#include "lod/ladder.hpp"
#include "world/chunk_draft.hpp"
#include "world/derive_colors.hpp"

namespace cairn {
namespace {

using PlaceVisitor = std::function<Result<void>(Vec3i)>;

Result<Brush> prepare(const Edit& edit, WorldState& world) {
  return std::visit([&](const auto& each) { return brush_for(each, world); }, edit);
}

/// Bisects `chunks` recursively, so that a long thin brush costs only the chunks that it touches, and not its bounds.
Result<void> visit_touched(const Brush& brush, const Box& chunks, const PlaceVisitor& visit) {
  if (!brush.may_touch({chunk_box(chunks.min).min, chunk_box(chunks.max).max})) return {};
  if (chunks.min == chunks.max) return visit(chunks.min);
  const Vec3i extent = chunks.max - chunks.min;
  const int axis = std::max({0, 1, 2}, [&](int a, int b) { return extent[a] < extent[b]; });
  Box low = chunks;
  Box high = chunks;
  low.max[axis] = chunks.min[axis] + extent[axis] / 2;
  high.min[axis] = low.max[axis] + 1;
  CAIRN_TRY(visit_touched(brush, low, visit));
  return visit_touched(brush, high, visit);
}

/// Calls `work` with the chunks that the brush may change, in batches of neighbours that fit the memory cap.
Result<void> for_each_batch(const Brush& brush, const WorldState& world,
                            const std::function<Result<void>(std::span<const Vec3i>)>& work) {
  if (brush.bounds.empty()) return {};
  constexpr std::uint64_t kCapPerChunk = 512 << 10;
  const std::uint64_t most = std::clamp<std::uint64_t>(world.memory_cap / kCapPerChunk, 32, 4096);
  std::vector<Vec3i> batch;
  const PlaceVisitor gather = [&](Vec3i place) -> Result<void> {
    batch.push_back(place);
    return batch.size() < most ? Result<void>() : work(std::exchange(batch, {}));
  };
  if (brush.fills_air) {
    CAIRN_TRY(visit_touched(brush, brush.bounds.at_tier(kChunkShift), gather));
  } else {
    CAIRN_TRY(world.tiers[0].for_each_chunk(brush.bounds, [&](Vec3i place, const Slot& /*slot*/) {
      return brush.may_touch(chunk_box(place)) ? gather(place) : Result<void>();
    }));
  }
  return batch.empty() ? Result<void>() : work(batch);
}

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

/// Applies edits to a working copy of the state. Readers see nothing until the caller gives that state to the history.
class Editor {
 public:
  Editor(History& history, const Snapshot& start) : history_(history), state_(Internals::state(start)) {}

  Result<void> apply(const Edit& edit) {
    // Tiers are updated only around an edit, so coarse cells that stand for cropped voxels would never be removed.
    if (std::exchange(state_.has_cropped_tiers, false)) {
      const LodRule rule = state_.lod_rule;
      state_.tiers.resize(1);
      CAIRN_ASSIGN(state_, build_ladder(std::move(state_), rule));
    }
    WorldState before = state_;
    CAIRN_ASSIGN(const Brush brush, prepare(edit, before));
    state_.material_table = before.material_table;
    CAIRN_TRY(for_each_batch(brush, before,
                             [&](std::span<const Vec3i> batch) { return apply_batch(brush, before.tiers[0], batch); }));
    if (!brush.finish) return {};
    CAIRN_ASSIGN(const std::uint64_t more, brush.finish(before, state_));
    changed_ += more;
    return {};
  }

  std::uint64_t changed() const { return changed_; }
  WorldState& state() { return state_; }

 private:
  Result<void> apply_batch(const Brush& brush, const Index& before, std::span<const Vec3i> batch) {
    std::vector<ChunkEdit> edits(batch.size());
    CAIRN_TRY(parallel_for(batch.size(), [&](std::size_t i) -> Result<void> {
      CAIRN_ASSIGN(const Chunk chunk, before.chunk(batch[i]));
      CAIRN_ASSIGN(edits[i], brush.edit(batch[i], chunk));
      return {};
    }));
    std::vector<PlacedChunk> made;
    std::vector<Vec3i> places;
    for (std::size_t i = 0; i < batch.size(); ++i) {
      if (edits[i].changed == 0) continue;
      changed_ += edits[i].changed;
      unspilled_bytes_ += edits[i].chunk.memory_bytes() + sizeof(Slot);
      made.push_back({batch[i], std::move(edits[i].chunk)});
      places.push_back(batch[i]);
    }
    if (places.empty()) return {};

    const std::vector<Vec3i> edited = places;
    CAIRN_ASSIGN(const std::uint64_t kept, remember_imported(state_, Metadata::imported_blocks, before, edited));
    unspilled_bytes_ += kept;
    CAIRN_ASSIGN(Index after, state_.tiers[0].with(std::move(made)));
    if (brush.uncovers) {
      places = with_touching(brush, std::move(places));
      CAIRN_ASSIGN(after, derive_colors(after, places, before, state_.materials()));
    }
    CAIRN_ASSIGN(state_, update_ladder(std::move(state_), std::move(after), places));
    CAIRN_TRY(drop_replaced_block_entities(before, edited, state_));
    if (unspilled_bytes_ > state_.memory_cap / 16) {
      CAIRN_ASSIGN(state_, history_.spill(std::move(state_)));
      unspilled_bytes_ = 0;
    }
    return {};
  }

  History& history_;
  WorldState state_;
  std::uint64_t changed_ = 0;
  std::uint64_t unspilled_bytes_ = 0;
};

Chunk differing_in(Voxel voxel, const Chunk& before, const Chunk& after) {
  ChunkDraft draft;
  for (int number = 0; number < kChildren; ++number) {
    draft.fill(number, differing_cells(before.brick(number), after.brick(number)), voxel);
  }
  return draft.finish();
}

}  // namespace

Result<void> validate(const Edit& edit) {
  return std::visit([](const auto& each) { return check(each); }, edit);
}

Result<Snapshot> preview(const Snapshot& world, const Edit& edit, Color color, std::uint8_t opacity) {
  CAIRN_TRY(validate(edit));
  WorldState before = Internals::state(world);
  CAIRN_ASSIGN(const Brush brush, prepare(edit, before));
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
  CAIRN_ASSIGN(const Snapshot start, history_->begin());
  Editor editor(*history_, start);
  for (const Edit& edit : edits) CAIRN_TRY(editor.apply(edit));
  CAIRN_TRY(editor.changed() != 0 ? history_->commit(std::move(editor.state())) : end_stroke());
  return editor.changed();
}

Result<std::uint64_t> World::stroke(const Edit& edit) {
  CAIRN_TRY(validate(edit));
  CAIRN_ASSIGN(const Snapshot start, history_->begin());
  Editor editor(*history_, start);
  CAIRN_TRY(editor.apply(edit));
  if (editor.changed() != 0) history_->show(std::move(editor.state()));
  return editor.changed();
}

Result<void> World::end_stroke() {
  return history_->in_stroke() ? history_->commit(Internals::state(snapshot())) : Result<void>();
}

void World::cancel_stroke() { history_->abandon(); }

}  // namespace cairn
