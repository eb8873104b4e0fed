#include "work/workbench.hpp"

#include <cmath>

#include "cairn/building.hpp"
#include "common/text.hpp"
#include "work/replacement.hpp"
#include "work/wand.hpp"

namespace cairn::editor {

Workbench::Workbench(Input input, Meter& meter)
    : world_(std::move(input.world), input.world_file, input.fingerprint, input.reading.options, meter),
      selection_(world_),
      objects_(world_, std::move(input.scene), input.path, input.reading.options),
      scene_world_(objects_.file ? objects_.file->world_path() : input.path),
      status_{.input = input.path, .world_path = input.world_path} {}

void Workbench::attempt(const std::function<Result<void>()>& work) {
  const std::string text = scene_text();
  Result<void> done = guarded(work);
  if (!done) {
    gesture_.reset();
    if (const auto dropped = world_.drop_unsaved(edits_before_step_); !dropped) done = dropped;
    // A refusal is for the user to fix, and does not mean that the disk failed.
    const ErrorCode code = done.error().code;
    const bool refused = code != ErrorCode::io && code != ErrorCode::busy && code != ErrorCode::damaged;
    (refused ? status_.error : status_.failure) = done.error().message;
  } else if (text != scene_text()) {
    done_.emplace_back(text);
    undone_.clear();
    if (!status_.unsaved) status_.failure.clear();
  }
}

void Workbench::command(const std::function<Result<void>()>& work) {
  if (gesture_) return;
  edits_before_step_ = world_.unsaved_count();
  attempt(work);
}

void Workbench::save() {
  if (gesture_) return;
  if (world_.has_unsaved()) {
    const Result<void> saved = world_.save();
    status_.failure = saved ? "" : saved.error().message;
    if (saved) {
      done_.emplace_back();
      undone_.clear();
    }
  }
  status_.unsaved = world_.has_unsaved();
}

Result<void> Workbench::begin_gesture(const Pointer& pointer) {
  if (status_.floating) {
    CAIRN_ASSIGN(const Edits edits, edits_under(world_.snapshot(), pointer, status_.floating));
    if (edits.empty()) return {};
    if (!pointer.shift) status_.floating.reset();
    return world_.show(edits.front());
  }
  if (pointer.brush.sculpts()) {
    CAIRN_ASSIGN(gesture_, brush_gesture(world_, pointer));
  } else {
    const bool selecting = pointer.brush.tool == Tool::select;
    CAIRN_ASSIGN(gesture_, selecting ? selection_.gesture(pointer) : objects_.gesture(pointer));
    selecting ? objects_.chosen.reset() : selection_.set(std::nullopt);
  }
  return gesture_ ? gesture_->drag(pointer) : Result<void>();
}

void Workbench::pick_ink(const Pointer& pointer) {
  command([&]() -> Result<void> {
    Pointer bare = pointer;
    bare.ink = Color{};  // With a block in hand, the pointer would pass through water.
    CAIRN_ASSIGN(auto target, target_of(world_.snapshot(), bare));
    if (!target) return {};
    CAIRN_ASSIGN(auto ink, ink_at(world_.snapshot(), target->cell));
    const Material* block = ink && pointer.brush.follows_game ? std::get_if<Material>(&*ink) : nullptr;
    status_.picked = block != nullptr ? Ink(block_as_held(*block)) : ink;
    return {};
  });
}

void Workbench::press(const Pointer& pointer) {
  drag(pointer);
  command([&] { return begin_gesture(pointer); });
}

void Workbench::drag(const Pointer& pointer) {
  // Choosing another tool gives up a gesture that is between its clicks.
  if (gesture_ && gesture_->awaits_click().value_or(pointer.brush) != pointer.brush) gesture_.reset();
  if (gesture_) attempt([&] { return gesture_->drag(pointer); });
}

void Workbench::hold(const Pointer& pointer) {
  if (gesture_) attempt([&] { return gesture_->hold(pointer); });
}

void Workbench::release() {
  if (gesture_) attempt([&] { return gesture_->release(); });
  if (gesture_ && !gesture_->awaits_click()) gesture_.reset();
}

void Workbench::cancel() {
  if (std::exchange(gesture_, nullptr)) {
    attempt([&] { return world_.drop_unsaved(edits_before_step_); });
  } else if (!std::exchange(status_.floating, std::nullopt)) {
    select(std::nullopt);
    if (!status_.unsaved) status_.failure.clear();
  }
}

void Workbench::nudge(Vec3i offset) {
  command([&] {
    if (!objects_.chosen) return selection_.move(offset);
    return objects_.change([&](Transform& transform) { transform.position += Vec3d(offset); });
  });
}

void Workbench::turn() {
  command([&]() -> Result<void> {
    if (status_.floating) {
      status_.floating->turns.y = (status_.floating->turns.y + 1) % 4;
      return {};
    }
    if (!objects_.chosen) return selection_.turn();
    return objects_.change(
        [](Transform& transform) { transform.rotation.y = std::fmod(transform.rotation.y + 45, 360); });
  });
}

void Workbench::erase() {
  command([&] { return objects_.chosen ? objects_.remove() : selection_.erase(); });
}

void Workbench::select(std::optional<Box> box) {
  if (gesture_) return;
  selection_.set(box);
  objects_.chosen.reset();
}

void Workbench::select_all() { select(bounds_of(world_.snapshot())); }

void Workbench::fill(const Ink& ink) {
  command([&] { return selection_.fill(ink); });
}

void Workbench::paint(const Ink& ink) {
  command([&] { return selection_.paint(ink); });
}

void Workbench::flip(int axis) {
  command([&]() -> Result<void> {
    if (!status_.floating) return selection_.flip(axis);
    // A stamp is mirrored before it is turned.
    const int own = status_.floating->turns.y % 2 != 0 ? 2 - axis : axis;
    status_.floating->mirror[own] = !status_.floating->mirror[own];
    return {};
  });
}

Result<void> Workbench::show_counted(const Edit& edit) {
  const Snapshot before = world_.snapshot();
  CAIRN_TRY(world_.build({&edit, 1}));
  CAIRN_ASSIGN(const Difference made, diff(before, world_.snapshot()));
  const std::uint64_t count = made.added + made.removed + made.changed;
  status_.remark = count > 0 ? "Voxels changed: " + cli::count_text(count) : "No voxel was changed";
  return {};
}

void Workbench::replace(const std::string& from, const std::string& to, const Ink& ink) {
  command([&]() -> Result<void> {
    const std::optional<Shape> within = selection_.shape();
    if (!within) return failure(ErrorCode::invalid_argument, "select the part to replace blocks in");
    CAIRN_ASSIGN(const Edit edit, replacement(world_.snapshot(), from, to, ink, *within));
    return show_counted(edit);
  });
}

void Workbench::swap_ink(const Ink& from, const Ink& to) {
  command([&]() -> Result<void> {
    const Shape within = selection_.shape().value_or(bounds_of(world_.snapshot()));
    if (!validate(Remove{within}))
      return failure(ErrorCode::too_large, "that is too much of the world to search; select a part of it");
    CAIRN_ASSIGN(const Snapshot mask, mask_of_ink(world_.snapshot(), from, within));
    return show_counted(Paint{Stencil{mask}, to});
  });
}

Result<void> Workbench::copy_selection() {
  CAIRN_ASSIGN(auto contents, selection_.contents());
  if (contents) clipboard = contents;
  status_.remark = contents ? "Copied" : "There are no selected voxels to copy";
  return {};
}

void Workbench::copy() {
  command([&] { return copy_selection(); });
}

void Workbench::cut() {
  command([&]() -> Result<void> {
    CAIRN_TRY(copy_selection());
    return objects_.chosen ? Result<void>() : selection_.erase();
  });
}

void Workbench::paste() {
  if (gesture_) return;
  status_.floating = clipboard;
  if (!clipboard) status_.remark = "Nothing has been copied";
}

void Workbench::place_object(const Path& model, const Pointer& pointer) {
  if (gesture_) return;
  const bool is_first = !objects_.file;
  const Result<Vec3d> position = guarded([&]() -> Result<Vec3d> {
    CAIRN_ASSIGN(auto found, objects_.position_for(model, pointer));
    CAIRN_TRY(objects_.make_scene());
    return found;
  });
  if (!position) {
    status_.error = position.error().message;
    return;
  }
  command([&] { return objects_.place(model, *position); });
  selection_.set(std::nullopt);
  if (is_first && objects_.file) status_.remark = "Objects are kept in " + objects_.file->path().string();
}

void Workbench::transform_object(const Transform& transform) {
  command([&] { return objects_.change([&](Transform& own) { own = transform; }); });
}

void Workbench::reload_scene() {
  if (gesture_ || !objects_.file || !objects_.file->is_stale()) return;
  SceneFile& file = *objects_.file;
  if (const auto loaded = guarded([&] { return file.reload(); }); !loaded) {
    status_.error = loaded.error().message;
    return;
  }
  // Undoing must not take back what another program wrote.
  for (std::vector<Step>* steps : {&done_, &undone_})
    std::erase_if(*steps, [](const Step& step) { return step.has_value(); });
  objects_.check_choice();
  status_.names_another_world = file.world_path() != scene_world_;
  status_.remark = "Reloaded " + file.path().filename().string();
}

void Workbench::name_world(const Path& world) {
  if (!objects_.file) return;
  const Result<void> named = guarded([&, &file = *objects_.file] { return file.name_world(world); });
  status_.names_another_world = named.has_value();
  if (!named) status_.error = named.error().message;
}

Result<bool> Workbench::take_step(std::vector<Step>& from, std::vector<Step>& to, bool back) {
  if (world_.has_unsaved()) {
    if (back) CAIRN_TRY(world_.drop_unsaved());
    return back;
  }
  const Step step = from.empty() ? Step() : from.back();
  const Step other_side = step ? Step(scene_text()) : Step();
  if (step && objects_.file) {
    CAIRN_TRY(objects_.file->restore(*step));
  } else if (Result<bool> walked = back ? world_.undo() : world_.redo(); !walked || !*walked) {
    return walked;
  }
  if (!from.empty()) from.pop_back();
  to.push_back(other_side);
  return true;
}

void Workbench::walk(std::vector<Step>& from, std::vector<Step>& to, bool back) {
  if (gesture_) {
    if (back && gesture_->awaits_click()) gesture_.reset();
    return;
  }
  const Result<bool> moved = guarded([&] { return take_step(from, to, back); });
  objects_.check_choice();
  status_.unsaved = world_.has_unsaved();
  if (!moved || !status_.unsaved) status_.failure = moved ? "" : moved.error().message;
  if (moved && !*moved) status_.remark = back ? "There is nothing to undo" : "There is nothing to redo";
}

Status Workbench::take_status() {
  Status status = status_;
  if (objects_.file) {
    status.input = objects_.file->path();
    status.scene = objects_.file->scene();
    status.scene_time = objects_.file->time();
  }
  status.world_file = world_.file();
  status.world = world_.snapshot();
  status.selection = selection_.box();
  status.selection_mask = selection_.mask();
  status.clipboard = clipboard;
  status.object = objects_.chosen;
  status.pending = gesture_ ? gesture_->pending() : Edits();
  status.measure = gesture_ ? gesture_->measure() : "";
  status.awaits_click = gesture_ && gesture_->awaits_click();
  status.dragging = gesture_ != nullptr;
  status.touched = world_.take_touched();
  status_.names_another_world = false;
  status_.picked.reset();
  status_.remark.clear();
  status_.error.clear();
  return status;
}

}  // namespace cairn::editor
