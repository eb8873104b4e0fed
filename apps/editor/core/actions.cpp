// Every command that a key or a menu can give.

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>

#include "core/editor.hpp"
#include "core/render_command.hpp"
#include "core/views.hpp"

namespace cairn::editor {
namespace {

using Run = std::function<void(Editor&)>;

Run use(Tool tool) {
  return [=](Editor& editor) {
    Brush& brush = editor.brush;
    brush.tool = tool;
    if (tool != Tool::smooth) return;
    // Smoothing needs a brush that covers some of the surface.
    if (!brush.sweeps()) brush.shape = BrushShape::sphere;
    if (brush.size < 3) brush.size = 7;
  };
}

Run use(SelectMode mode) {
  return [=](Editor& editor) {
    editor.brush.tool = Tool::select;
    editor.brush.selects = mode;
  };
}

Run use(BrushShape shape) {
  return [=](Editor& editor) {
    editor.brush.shape = shape;
    const bool suits = editor.brush.tool == Tool::smooth ? shape != BrushShape::face : editor.brush.sculpts();
    if (!suits) editor.brush.tool = Tool::add;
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

Run toggle(Shown::Side panel) {
  return [=](Editor& editor) { editor.shown.side = editor.shown.side == panel ? Shown::Side::none : panel; };
}

Run type_in(Shown::Field field) {
  return [=](Editor& editor) {
    editor.shown.side = Shown::Side::places;
    editor.shown.focus = field;
  };
}

void toggle_inks(Editor& editor) {
  editor.shown.inks = !editor.shown.inks;
  if (editor.shown.inks && has_blocks(editor.status().world)) editor.shown.focus = Shown::Field::block;
}

void ask_to_replace(Editor& editor) {
  if (editor.status().selection) {
    editor.shown.focus = Shown::Field::replace;
  } else {
    editor.notices.remark("Select the part to replace blocks in");
  }
}

Run with_ink(void (Workbench::*work)(const Ink&)) {
  return [=](Editor& editor) { editor.change([work, ink = editor.ink()](Workbench& on) { (on.*work)(ink); }); };
}

/// A second press looks from the other side.
Run look_along(Face side) {
  return [=](Editor& editor) { look_from(editor, looks_from(editor, side) ? opposite_of(side) : side); };
}

/// The first mirror goes through the selection if there is one, or in a large world through the middle of the view.
Run toggle_mirror(int axis) {
  return [=](Editor& editor) {
    Symmetry& symmetry = editor.session.symmetry;
    const Status& status = editor.status();
    if (symmetry.axes == glm::bvec3(false)) {
      if (!is_model(status.world)) symmetry.centre = glm::floor(centre_of_view(editor)) + 0.5;
      if (status.selection) symmetry.centre = middle_of(*status.selection);
    }
    symmetry.axes[axis] = !symmetry.axes[axis];
  };
}

void flip(Editor& editor) {
  editor.change([axis = 2 - axis_of(editor.viewport.navigator.heading())](Workbench& on) { on.flip(axis); });
}

void toggle_trackpad(Editor& editor) {
  editor.settings.mouse.is_trackpad = !editor.settings.mouse.is_trackpad;
  if (const auto kept = editor.settings.keep_trackpad(editor.setup.folders.settings()); !kept)
    editor.notices.error(kept.error().message);
}

void play(Editor& editor) {
  editor.player.scene() != nullptr ? editor.player.toggle() : editor.notices.remark("Nothing here is animated");
}

Run pass_time(int minutes) {
  return [=](Editor& editor) {
    constexpr int kDay = 24 * 60;
    std::optional<int>& minute = editor.viewport.lighting.minute;
    minute = (minute.value_or(kDay / 2) + minutes + kDay) % kDay;
  };
}

void focus_on_pointer(Editor& editor) {
  const Navigator& navigator = editor.viewport.navigator;
  const Point pixel = editor.controls.position().value_or(navigator.middle());
  const double depth = navigator.in_view(surface_at(editor, pixel).value_or(centre_of_view(editor))).z;
  editor.viewport.lighting.focus = std::max(std::round(10 * depth) / 10, 0.1);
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
  const Status& status = editor.status();
  if (!editor.controls.dragging() && !status.dragging) {
    if (editor.controls.walking()) {
      editor.controls.toggle_walking();
      return;
    }
    editor.marked.reset();
    const bool had_more =
        editor.player.stop() || editor.shown.help || editor.shown.inks || !editor.notices.all().empty();
    editor.shown.help = editor.shown.inks = false;
    editor.notices.dismiss_all();
    if (had_more && !status.floating) return;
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

Run copy_command(bool is_turntable) {
  return [=](Editor& editor) {
    const std::string command = render_command(editor, is_turntable);
    editor.setup.set_clipboard(command);
    editor.notices.remark("Copied: " + command);
  };
}

Run create(NewWorld::Kind kind) {
  return [=](Editor& editor) { editor.files.create_at_once(kind); };
}

Run render_file(bool is_turntable) {
  return [=](Editor& editor) { editor.files.ask_to_render(is_turntable); };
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
      {"jump", "Flight", "Jump, when walking", {"Space"}},

      {"frame", "Camera", "Frame the selection, or all", {"F"}, frame_world},
      {"view_front", "Camera", "Front, or back", {"Alt+1"}, look_along(Face::positive_z)},
      {"view_side", "Camera", "Right, or left", {"Alt+3"}, look_along(Face::positive_x)},
      {"view_top", "Camera", "Top, or bottom", {"Alt+7"}, look_along(Face::positive_y)},
      {"orthographic", "Camera", "Orthographic", {"Alt+5"}, toggle_projection},
      {"save_camera", "Camera", "Save this camera", {"K"}, save_camera},
      {"cameras", "Camera", "Saved cameras", {"J"}, toggle(&Shown::cameras)},
      {"trackpad", "Camera", "Trackpad: scroll to orbit", {"Ctrl+Shift+T"}, toggle_trackpad},

      {"walk", "Getting about", "Walk", {"Tab"}, [](Editor& editor) { editor.controls.toggle_walking(); }},
      {"stored_view", "Getting about", "Spawn, or stored view", {"Home"}, show_stored_view},
      {"go_to", "Getting about", "Go to coordinates", {"Ctrl+G"}, type_in(Shown::Field::place)},
      {"find", "Getting about", "Find blocks", {"Ctrl+F"}, type_in(Shown::Field::search)},
      {"find_next",
       "Getting about",
       "Next place found",
       {"Ctrl+Shift+F"},
       [](Editor& editor) { editor.finder.visit_next(); }},

      {"add", "Tools", "Add", {"T"}, use(Tool::add)},
      {"remove", "Tools", "Remove", {"R"}, use(Tool::remove)},
      {"paint", "Tools", "Paint", {"G"}, use(Tool::paint)},
      {"smooth", "Tools", "Smooth", {"Shift+R"}, use(Tool::smooth)},
      {"select", "Tools", "Select", {"M"}, use(SelectMode::box)},
      {"select_connected", "Tools", "Select what is connected", {"Shift+M"}, use(SelectMode::connected)},
      {"select_color", "Tools", "Select by colour", {"Ctrl+M"}, use(SelectMode::color)},
      {"select_patch", "Tools", "Select a patch of colour", {"Alt+M"}, use(SelectMode::patch)},
      {"objects", "Tools", "Objects", {"O"}, use(Tool::objects)},

      {"sphere", "Brush", "Sphere", {"Z"}, use(BrushShape::sphere)},
      {"box", "Brush", "Box", {"X"}, use(BrushShape::box)},
      {"cylinder", "Brush", "Cylinder", {"C"}, use(BrushShape::cylinder)},
      {"line", "Brush", "Line", {"V"}, use(BrushShape::line)},
      {"flood", "Brush", "Flood", {"B"}, use(BrushShape::flood)},
      {"corners", "Brush", "Box between corners", {"N"}, use(BrushShape::corners)},
      {"face", "Brush", "Face", {"H"}, use(BrushShape::face)},
      {"smaller", "Brush", "Smaller", {"["}, resize(false), true},
      {"larger", "Brush", "Larger", {"]"}, resize(true), true},
      {"inks", "Brush", "Colours and blocks", {"I"}, toggle_inks},
      {"mirror_x", "Brush", "Mirror in X", {"Alt+X"}, toggle_mirror(0)},
      {"mirror_y", "Brush", "Mirror in Y", {"Alt+Y"}, toggle_mirror(1)},
      {"mirror_z", "Brush", "Mirror in Z", {"Alt+Z"}, toggle_mirror(2)},

      {"undo", "Edit", "Undo", {"Ctrl+Z"}, [](Editor& editor) { editor.run(&Workbench::undo); }, true},
      {"redo", "Edit", "Redo", {"Ctrl+Y", "Ctrl+Shift+Z"}, [](Editor& editor) { editor.run(&Workbench::redo); }, true},
      {"cancel", "Edit", "Cancel, or deselect", {"Escape"}, cancel},
      {"select_all", "Edit", "Select all", {"Ctrl+A"}, bench(&Workbench::select_all)},
      {"copy", "Edit", "Copy", {"Ctrl+C"}, bench(&Workbench::copy)},
      {"cut", "Edit", "Cut", {"Ctrl+X"}, bench(&Workbench::cut)},
      {"paste", "Edit", "Paste", {"Ctrl+V"}, bench(&Workbench::paste)},
      {"turn", "Edit", "Turn", {"Y"}, bench(&Workbench::turn)},
      {"flip", "Edit", "Flip", {"Shift+Y"}, flip},
      {"fill", "Edit", "Fill", {"U"}, with_ink(&Workbench::fill)},
      {"recolor", "Edit", "Paint", {"Shift+U"}, with_ink(&Workbench::paint)},
      {"replace", "Edit", "Replace...", {"Ctrl+H"}, ask_to_replace},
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
      {"grid", "View", "Grid", {"Shift+L"}, [](Editor& editor) { editor.session.has_grid = !editor.session.has_grid; }},
      {"play", "View", "Play the animation", {"Space"}, play},
      {"figures", "View", "Overlay", {"F3"}, toggle(&Shown::figures)},
      {"debug_view", "View", "Next debug view", {"F4"}, next_debug_view},

      {"help", "Panels", "All keys", {"F1"}, toggle(&Shown::help)},
      {"model_panel", "Panels", "Model", {"F2"}, toggle(Shown::Side::model)},
      {"palette_panel", "Panels", "Palette", {"F6"}, toggle(Shown::Side::palette)},
      {"places_panel", "Panels", "Go to", {"F7"}, toggle(Shown::Side::places)},
      {"light_panel", "Panels", "Light", {"F8"}, toggle(Shown::Side::light)},

      {"path_tracer",
       "Light",
       "Path tracer",
       {"F5"},
       [](Editor& editor) { editor.viewport.traces_paths = !editor.viewport.traces_paths; }},
      {"earlier", "Light", "An hour earlier", {"Alt+,"}, pass_time(-60), true},
      {"later", "Light", "An hour later", {"Alt+."}, pass_time(60), true},
      {"focus", "Light", "Focus on the pointer", {"Shift+F"}, focus_on_pointer},
      {"render", "Light", "Render a picture...", {"Ctrl+R"}, render_file(false)},
      {"turntable", "Light", "Render a turntable...", {"Ctrl+Shift+R"}, render_file(true)},
      {"copy_command", "Light", "Copy the render command", {"P"}, copy_command(false)},
      {"copy_turntable", "Light", "Copy it for a turntable", {"Shift+P"}, copy_command(true)},

      {"new", "File", "New...", {"Ctrl+N"}, files(&Files::ask_for_new_world)},
      {"new_model", "File", "New model", {"Alt+N"}, create(NewWorld::Kind::empty)},
      {"new_endless", "File", "New endless world", {"Ctrl+Shift+N"}, create(NewWorld::Kind::endless)},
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
