// Every command that a key or a menu can give.

#include <algorithm>

#include "core/editor.hpp"

namespace cairn::editor {
namespace {

using Run = std::function<void(Editor&)>;

Run use(Tool tool) {
  return [=](Editor& editor) { editor.brush.tool = tool; };
}

Run use(BrushShape shape) {
  return [=](Editor& editor) {
    editor.brush.shape = shape;
    if (!editor.brush.sculpts()) editor.brush.tool = Tool::add;
  };
}

Run bench(void (Workbench::*work)()) {
  return [=](Editor& editor) { editor.change(work); };
}

Run files(void (Files::*work)()) {
  return [=](Editor& editor) { (editor.files.*work)(); };
}

Run toggle(bool Shown::* panel) {
  return [=](Editor& editor) { editor.shown.*panel = !(editor.shown.*panel); };
}

Run resize(bool larger) {
  return [=](Editor& editor) {
    constexpr std::array kSizes{1, 2, 3, 4, 5, 7, 9, 13, 17, 25, 33, 49, 65, 97, 129, 193, kLargestBrush};
    int& size = editor.brush.size;
    const auto* const next = larger ? std::ranges::upper_bound(kSizes, size) : std::ranges::lower_bound(kSizes, size);
    size = larger ? *std::min(next, kSizes.end() - 1) : *(std::max(next, kSizes.begin() + 1) - 1);
  };
}

int stride(const Editor& editor) { return editor.controls.modifiers().shift ? 8 : 1; }

/// `way` is right, up and ahead, relative to the camera.
Run nudge(Vec3i way) {
  return [=](Editor& editor) {
    const Vec3i ahead = editor.viewport.navigator.heading();
    const Vec3i offset = (way.x * Vec3i(-ahead.z, 0, ahead.x) + Vec3i(0, way.y, 0) + way.z * ahead) * stride(editor);
    editor.change([offset](Workbench& on) { on.nudge(offset); });
  };
}

void toggle_slice(Editor& editor) {
  std::optional<int>& slice = editor.viewport.slice;
  const Box bounds = bounds_of(editor.status().world);
  const std::optional<Target>& target = editor.controls.target();
  const int level = target && target->solid ? target->cell.y : bounds.min.y / 2 + bounds.max.y / 2;
  slice = slice ? std::nullopt : std::optional(level);
}

Run move_slice(int way) {
  return [=](Editor& editor) {
    std::optional<int>& slice = editor.viewport.slice;
    if (!slice) {
      toggle_slice(editor);
      return;
    }
    slice = cell_at({0, 1.0 * *slice + way * stride(editor), 0}).y;
  };
}

void cancel(Editor& editor) {
  if (!editor.controls.dragging() && (editor.shown.help || editor.shown.inks || !editor.notices.all().empty())) {
    editor.shown.help = editor.shown.inks = false;
    editor.notices.dismiss_all();
    if (!editor.status().floating) return;
  }
  editor.run(&Workbench::cancel);
}

void save(Editor& editor) {
  const Status& status = editor.status();
  if (status.unsaved) {
    editor.run(&Workbench::save);
    return;
  }
  if (status.world_file != status.world_path) {
    editor.files.ask_to_save_as();
    return;
  }
  editor.notices.remark("Each stroke is saved as you make it");
}

void save_camera(Editor& editor) {
  std::vector<Session::SavedCamera>& saved = editor.session.saved;
  saved.push_back({fmt::format("Camera {}", saved.size() + 1), editor.viewport.navigator.camera()});
  editor.shown.cameras = true;
}

void copy_command(Editor& editor) {
  editor.setup.set_clipboard(editor.render_command());
  editor.notices.remark("Copied: " + editor.render_command());
}

void next_debug_view(Editor& editor) {
  DebugView& view = editor.viewport.debug;
  view = view == DebugView::cost ? DebugView::none : static_cast<DebugView>(static_cast<int>(view) + 1);
}

std::vector<Action> listed_actions() {
  return {
      {"fly_ahead", "Flight", "Ahead", {"W"}},
      {"fly_back", "Flight", "Back", {"S"}},
      {"fly_left", "Flight", "Left", {"A"}},
      {"fly_right", "Flight", "Right", {"D"}},
      {"fly_down", "Flight", "Down", {"Q"}},
      {"fly_up", "Flight", "Up", {"E"}},

      {"frame", "Camera", "Frame the world", {"F"}, &Editor::frame_world},
      {"stored_view", "Camera", "Spawn, or stored view", {"Home"}, &Editor::show_stored_view},
      {"save_camera", "Camera", "Save this camera", {"K"}, save_camera},
      {"cameras", "Camera", "Saved cameras", {"J"}, toggle(&Shown::cameras)},
      {"copy_command", "Camera", "Copy the render command", {"P"}, copy_command},

      {"add", "Tools", "Add", {"T"}, use(Tool::add)},
      {"remove", "Tools", "Remove", {"R"}, use(Tool::remove)},
      {"paint", "Tools", "Paint", {"G"}, use(Tool::paint)},
      {"select", "Tools", "Select", {"M"}, use(Tool::select)},
      {"objects", "Tools", "Objects", {"O"}, use(Tool::objects)},

      {"sphere", "Brush", "Sphere", {"Z"}, use(BrushShape::sphere)},
      {"box", "Brush", "Box", {"X"}, use(BrushShape::box)},
      {"cylinder", "Brush", "Cylinder", {"C"}, use(BrushShape::cylinder)},
      {"line", "Brush", "Line", {"V"}, use(BrushShape::line)},
      {"flood", "Brush", "Flood", {"B"}, use(BrushShape::flood)},
      {"smaller", "Brush", "Smaller", {"["}, resize(false), true},
      {"larger", "Brush", "Larger", {"]"}, resize(true), true},
      {"inks", "Brush", "Colours and blocks", {"I"}, toggle(&Shown::inks)},

      {"undo", "Edit", "Undo", {"Ctrl+Z"}, [](Editor& editor) { editor.run(&Workbench::undo); }, true},
      {"redo", "Edit", "Redo", {"Ctrl+Y", "Ctrl+Shift+Z"}, [](Editor& editor) { editor.run(&Workbench::redo); }, true},
      {"cancel", "Edit", "Cancel, or deselect", {"Escape"}, cancel},
      {"select_all", "Edit", "Select all", {"Ctrl+A"}, bench(&Workbench::select_all)},
      {"copy", "Edit", "Copy", {"Ctrl+C"}, bench(&Workbench::copy)},
      {"cut", "Edit", "Cut", {"Ctrl+X"}, bench(&Workbench::cut)},
      {"paste", "Edit", "Paste", {"Ctrl+V"}, bench(&Workbench::paste)},
      {"turn", "Edit", "Turn", {"Y"}, bench(&Workbench::turn)},
      {"fill",
       "Edit",
       "Fill",
       {"U"},
       [](Editor& editor) { editor.change([ink = editor.ink()](Workbench& on) { on.fill(ink); }); }},
      {"delete", "Edit", "Delete", {"Delete"}, bench(&Workbench::erase)},

      {"move_left", "Move", "Left", {"Left"}, nudge({-1, 0, 0}), true},
      {"move_right", "Move", "Right", {"Right"}, nudge({1, 0, 0}), true},
      {"move_away", "Move", "Away", {"Up"}, nudge({0, 0, 1}), true},
      {"move_nearer", "Move", "Nearer", {"Down"}, nudge({0, 0, -1}), true},
      {"move_up", "Move", "Up", {"PageUp"}, nudge({0, 1, 0}), true},
      {"move_down", "Move", "Down", {"PageDown"}, nudge({0, -1, 0}), true},

      {"slice", "View", "Slice plane", {"L"}, toggle_slice},
      {"slice_down", "View", "Lower the slice", {","}, move_slice(-1), true},
      {"slice_up", "View", "Raise the slice", {"."}, move_slice(1), true},
      {"figures", "View", "Overlay", {"F3"}, toggle(&Shown::figures)},
      {"debug_view", "View", "Next debug view", {"F4"}, next_debug_view},
      {"help", "View", "All keys", {"F1"}, toggle(&Shown::help)},

      {"new", "File", "New...", {"Ctrl+N"}, files(&Files::ask_for_new_world)},
      {"open", "File", "Open...", {"Ctrl+O"}, files(&Files::ask_to_open)},
      {"save", "File", "Save", {"Ctrl+S"}, save},
      {"save_as", "File", "Save as...", {"Ctrl+Shift+S"}, files(&Files::ask_to_save_as)},
      {"export", "File", "Export...", {"Ctrl+E"}, [](Editor& editor) { editor.files.ask_to_export(false); }},
      {"export_selection",
       "File",
       "Export the selection...",
       {"Ctrl+Shift+E"},
       [](Editor& editor) { editor.files.ask_to_export(true); }},
      {"place", "File", "Place an object...", {"Ctrl+I"}, files(&Files::ask_to_place)},
      {"screenshot", "File", "Screenshot", {"F12"}, files(&Files::screenshot)},
      {"quit", "File", "Quit", {"Ctrl+Q"}, files(&Files::quit)},
  };
}

}  // namespace

std::span<const Action> actions() {
  static const std::vector<Action> all = [] {
    std::vector<Action> made = listed_actions();
    for (std::size_t place = 0; place < kSlots; ++place) {
      const std::string number = std::to_string(place + 1);
      const Run choose = [=](Editor& editor) { editor.slot = place; };
      const Run go = [=](Editor& editor) {
        if (place < editor.session.saved.size()) editor.viewport.navigator.set(editor.session.saved[place].camera);
      };
      made.push_back({"slot_" + number, "Slots", "Slot " + number, {number}, choose});
      made.push_back({"camera_" + number, "Saved cameras", "Camera " + number, {"Ctrl+" + number}, go});
    }
    return made;
  }();
  return all;
}

}  // namespace cairn::editor
