#include "work/saved_world.hpp"

#include "cairn/building.hpp"
#include "work/dab.hpp"
#include "work/fingerprint.hpp"

namespace cairn::editor {

SavedWorld::SavedWorld(World world, Path file, std::string fingerprint, OpenOptions options, Meter& meter)
    : world_(std::move(world)),
      file_(std::move(file)),
      fingerprint_(std::move(fingerprint)),
      options_(std::move(options)),
      meter_(&meter) {
  if (!world_.is_stored()) imported_ = world_.snapshot();
}

Result<void> SavedWorld::show(const Edit& edit) {
  CAIRN_ASSIGN(auto changed, world_.stroke(edit));
  if (changed == 0) return {};
  unsaved_.push_back(edit);
  touched_ = touched_.joined(bounds_of(edit));
  return {};
}

Result<void> SavedWorld::build(std::span<const Edit> edits) {
  const Snapshot before = snapshot();
  for (const Edit& edit : edits) CAIRN_TRY(show(edit));
  if (!updates_blocks) return {};
  CAIRN_ASSIGN(const Edits updates, block_updates(before, snapshot()));
  for (const Edit& update : updates) CAIRN_TRY(show(update));
  return {};
}

Result<void> SavedWorld::move_to_recovery() {
  create_directories(file_.parent_path());
  // Another editor may have taken the name since.
  const Path file = unused_path(file_.parent_path(), file_.stem().string(), ".cairn");
  CAIRN_TRY(cairn::save(imported_, file, {.progress = meter_->callback()}));
  Result<World> stored = open(file, options_).and_then([&](World world) -> Result<World> {
    CAIRN_TRY(world.apply(unsaved_));
    CAIRN_TRY(write_text(fingerprint_file(file), fingerprint_));
    return world;
  });
  if (!stored) {
    remove(file);
    return stored.error();
  }
  world_ = std::move(*stored);
  file_ = file;
  imported_ = {};
  return {};
}

Result<void> SavedWorld::save() {
  if (unsaved_.empty()) return {};
  if (world_.is_stored()) {
    CAIRN_TRY(world_.end_stroke());
  } else {
    meter_->start();
    const Result<void> moved = guarded([&] { return move_to_recovery(); });
    meter_->running = false;
    CAIRN_TRY(moved);
  }
  unsaved_.clear();
  return {};
}

Result<void> SavedWorld::drop_unsaved(std::size_t kept) {
  if (kept == unsaved_.size()) return {};
  world_.cancel_stroke();
  touched_ = Box::everywhere();
  const std::vector<Edit> edits = std::exchange(unsaved_, {});
  for (const Edit& edit : std::span(edits).first(kept)) CAIRN_TRY(show(edit));
  return {};
}

Result<bool> SavedWorld::undo() {
  touched_ = Box::everywhere();
  return world_.undo();
}

Result<bool> SavedWorld::redo() {
  touched_ = Box::everywhere();
  return world_.redo();
}

Box SavedWorld::take_touched() { return std::exchange(touched_, {}); }

}  // namespace cairn::editor
