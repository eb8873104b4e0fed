#include <imgui.h>
#include <imgui_stdlib.h>

#include "panels/panels.hpp"
#include "panels/theme.hpp"
#include "panels/tiles.hpp"

namespace cairn::editor {
namespace {

constexpr float kCardWidth = 252;

void label(const char* words) { field_label(words, px(kCardWidth)); }

void button_pairs(Editor& editor, std::initializer_list<const char*> ids) {
  bool is_left = true;
  for (const char* id : ids) {
    if (!std::exchange(is_left, !is_left)) ImGui::SameLine();
    action_button(editor, id, px(kCardWidth / 2 - 4));
  }
}

void note_moving_keys(const Editor& editor) {
  const auto key = [&](const char* id) { return editor.settings.key_of(id); };
  footnote(
      fmt::format("Move it by dragging, or with {}, {}, {}, {}, {} and {}. Shift makes a step of 8.", key("move_left"),
                  key("move_right"), key("move_away"), key("move_nearer"), key("move_up"), key("move_down")),
      px(kCardWidth));
}

void draw_animation(Editor& editor, int frame) {
  Player& player = editor.player;
  bool open = true;
  heading("Animation", &open);
  label("Frame");
  if (ImGui::SliderInt("##frame", &frame, 0, player.frame_count() - 1, "%d", ImGuiSliderFlags_AlwaysClamp))
    player.seek(frame);
  action_button(editor, "play", px(kCardWidth), player.is_playing() ? "Pause" : "Play");
  if (editor.status().scene == nullptr)
    footnote("These are the file's own frames. The tools work on its first.", px(kCardWidth));
  if (!open) player.stop();
}

void draw_slice(Editor& editor, int level) {
  bool open = true;
  heading("Slice", &open);
  const Box bounds = bounds_of(editor.status().world);
  label("Top layer");
  if (ImGui::DragInt("##slice", &level, 0.25f, bounds.min.y, bounds.max.y)) editor.viewport.slice = level;
  action_button(editor, "slice_down", px(kCardWidth / 2 - 4), "Lower");
  ImGui::SameLine();
  action_button(editor, "slice_up", px(kCardWidth / 2 - 4), "Raise");
  if (!open) editor.viewport.slice.reset();
}

void draw_cameras(Editor& editor) {
  heading("Cameras", &editor.shown.cameras);
  std::vector<Session::SavedCamera>& saved = editor.session.saved;
  for (std::size_t place = 0; place < saved.size(); ++place) {
    ImGui::PushID(static_cast<int>(place));
    ImGui::SetNextItemWidth(px(kCardWidth - 122));
    ImGui::InputText("##name", &saved[place].name);
    ImGui::SameLine();
    if (place < kSlots) {
      action_button(editor, fmt::format("camera_{}", place + 1).c_str(), px(80), "Go");
    } else if (ImGui::Button("Go", {px(80), 0})) {
      editor.viewport.navigator.set(saved[place].camera);
    }
    ImGui::SameLine();
    if (ImGui::Button("\u00d7", {px(26), 0})) saved.erase(saved.begin() + static_cast<std::ptrdiff_t>(place));
    ImGui::PopID();
  }
  action_button(editor, "save_camera", px(kCardWidth));
  action_button(editor, "copy_command", px(kCardWidth));
}

}  // namespace

void Inspector::draw_selection(Editor& editor, const Box& selected) {
  bool open = true;
  const char* const kind = editor.status().selection_mask != nullptr ? "Selected voxels" : "Selection";
  heading(fmt::format("{}: {}", kind, size_text(selected)).c_str(), &open);
  if (!ImGui::IsAnyItemActive() && !editor.is_editing()) box_ = selected;
  label("From");
  bool changed = ImGui::DragInt3("##from", &box_.min.x, 0.25f);
  label("To");
  changed = ImGui::DragInt3("##to", &box_.max.x, 0.25f) || changed;
  if (changed || !open) {
    editor.run([box = open ? std::optional(Box::between(box_.min, box_.max)) : std::nullopt](Workbench& bench) {
      bench.select(box);
    });
  }
  button_pairs(editor, {"copy", "cut", "paste", "delete", "turn", "flip", "fill", "recolor"});
  action_button(editor, "export_selection", px(kCardWidth));
  draw_replace(editor);
  note_moving_keys(editor);
}

void Inspector::draw_replace(Editor& editor) {
  label("Replace");
  bool replaces = text_field(editor, Shown::Field::replace, "oak_*, air or #rrggbb", replaced_);
  label("With");
  ImGui::SetNextItemWidth(ImGui::CalcItemWidth() - px(48));
  const std::string hint = ink_name(editor.ink());
  replaces =
      ImGui::InputTextWithHint("##with", hint.c_str(), &replacement_, ImGuiInputTextFlags_EnterReturnsTrue) || replaces;
  ImGui::SameLine(0, px(4));
  if (ImGui::Button("Go", {px(44), 0}) || replaces) {
    editor.change(
        [from = replaced_, to = replacement_, ink = editor.ink()](Workbench& bench) { bench.replace(from, to, ink); });
  }
}

void Inspector::draw_objects(Editor& editor) {
  const std::vector<ObjectInfo>& objects = editor.viewport.objects();
  const std::optional<std::size_t> chosen = editor.status().object;
  heading(fmt::format("Objects: {}", objects.size()).c_str());
  action_button(editor, "place", px(kCardWidth));
  if (!chosen) {
    text(objects.empty() ? "Or drop a model on the window." : "Click one to choose it.", kFaintText);
    return;
  }
  text(objects.at(*chosen).name, kText, px(kCardWidth));
  bool ended = false;
  const auto field = [&](const char* name, double* values, int count, float speed) {
    label(name);
    ImGui::PushID(name);
    ImGui::DragScalarN("", ImGuiDataType_Double, values, count, speed, nullptr, nullptr, "%.10g");
    ImGui::PopID();
    ended = ended || ImGui::IsItemDeactivatedAfterEdit();
  };
  field("Position", &transform_.position.x, 3, 0.25f);
  field("Rotation", &transform_.rotation.x, 3, 1);
  field("Scale", &transform_.scale, 1, 0.01f);
  if (ended) editor.change([transform = transform_](Workbench& bench) { bench.transform_object(transform); });
  if (!ImGui::IsAnyItemActive() && !editor.is_editing()) transform_ = objects[*chosen].transform;
  button_pairs(editor, {"turn", "delete"});
  note_moving_keys(editor);
}

void Inspector::draw(Editor& editor, const Room& room) {
  float top = room.top + px(8);
  const auto card = [&](const char* name, const auto& fill) {
    ImGui::SetNextWindowSizeConstraints({0, 0}, {FLT_MAX, std::max(room.bottom - top, px(60))});
    begin_card(name, {room.width - px(8), top}, {1, 0});
    fill();
    top += ImGui::GetWindowHeight() + px(8);
    ImGui::End();
  };
  if (const auto selected = editor.status().selection) card("selection", [&] { draw_selection(editor, *selected); });
  if (editor.brush.tool == Tool::objects || editor.status().object) card("objects", [&] { draw_objects(editor); });
  if (const auto frame = editor.player.frame()) card("animation", [&] { draw_animation(editor, *frame); });
  if (const auto level = editor.viewport.slice) card("slice", [&] { draw_slice(editor, *level); });
  if (editor.shown.cameras) card("cameras", [&] { draw_cameras(editor); });
}

}  // namespace cairn::editor
