// The line above the bar, which says what to do next.

#include "panels/panels.hpp"
#include "panels/theme.hpp"

namespace cairn::editor {
namespace {

/// Pairs of what to press and what it does.
using Hints = std::vector<std::pair<std::string, std::string>>;

Hints brush_hints(const Editor& editor) {
  const Brush& brush = editor.brush;
  const Pointer held{.brush = brush, .ink = editor.session.slots.at(editor.slot)};
  constexpr std::array kVerbs{"build", "dig", "paint", "smooth"};
  const std::string verb = kVerbs.at(static_cast<int>(brush.tool));
  if (held.places_one_block()) return {{"Click", "place a block"}, {"Shift+drag", "a straight row"}};
  if (brush.shape == BrushShape::corners) return {{"Drag", verb + " from corner to corner, then set the height"}};
  if (brush.shape == BrushShape::flood) return {{"Click", verb + " all that is joined"}};
  if (brush.shape == BrushShape::face) {
    if (brush.tool == Tool::paint) return {{"Click", "paint a face"}};
    return {{"Click", brush.tool == Tool::add ? "pull a face out" : "push a face in"}, {"Drag", "any distance"}};
  }
  Hints all{{"Drag", verb}, {"Shift", "along an axis"}};
  if (brush.tool == Tool::remove && brush.sweeps()) all.emplace_back("Hold", "tunnel");
  return all;
}

Hints tool_hints(const Editor& editor) {
  const Brush& brush = editor.brush;
  if (brush.sculpts()) return brush_hints(editor);
  if (brush.tool == Tool::objects) return {{"Drag", "move an object"}};
  if (brush.selects == SelectMode::box) return {{"Drag", "select, or move the selection"}, {"Shift+drag", "extend"}};
  constexpr std::array kWhat{"", "what is connected", "all of a colour", "a patch of colour"};
  return {{"Click", fmt::format("select {}", kWhat.at(static_cast<int>(brush.selects)))}, {"Shift+click", "add"}};
}

Hints hints(const Editor& editor) {
  const Status& status = editor.status();
  const auto key = [&](const char* id) { return editor.settings.key_of(id); };
  const auto mouse = [&](MouseUse use) {
    const std::vector<MouseChord> chords = editor.settings.mouse.chords_of(use);
    return chords.empty() ? "" : gesture_text(editor, use, chords.front());
  };
  const std::string level = key("fly_ahead") + key("fly_left") + key("fly_back") + key("fly_right");
  if (editor.controls.flying()) {
    return {
        {level, "fly"}, {key("fly_down") + " " + key("fly_up"), "down, up"}, {"Shift", "faster"}, {"Wheel", "speed"}};
  }
  if (status.awaits_click)
    return {{status.measure, ""}, {"Move", "set the height"}, {"Click", "finish"}, {key("cancel"), "cancel"}};
  if (!status.measure.empty()) return {{status.measure, ""}, {"Release", "go on"}, {key("cancel"), "cancel"}};
  if (editor.controls.walking()) {
    return {{level, "walk"},
            {key("jump"), "jump"},
            {"Shift", "run"},
            {"Click", "use the tool"},
            {key("walk"), "stop walking"}};
  }
  if (status.floating) {
    return {{"Click", "put it down"},
            {"Shift+click", "and another"},
            {key("turn"), "turn"},
            {key("flip"), "flip"},
            {key("cancel"), "cancel"}};
  }
  Hints all = tool_hints(editor);
  if (editor.brush.tool == Tool::add || editor.brush.tool == Tool::paint)
    all.emplace_back(mouse(MouseUse::pick), "pick");
  all.insert(all.end(), {{mouse(MouseUse::orbit), "orbit"},
                         {mouse(MouseUse::pan), "pan"},
                         {mouse(MouseUse::zoom), "zoom"},
                         {mouse(MouseUse::fly) + " + " + level, "fly"},
                         {key("help"), "all keys"}});
  return all;
}

}  // namespace

std::string gesture_text(const Editor& editor, MouseUse use, MouseChord chord) {
  const std::string held = chord.modifiers.text();
  if (chord.button == Button::wheel) return editor.settings.mouse.is_trackpad ? held + "Scroll" : chord.text();
  if (chord.button == Button::left && !held.empty()) return held + (use == MouseUse::pick ? "click" : "drag");
  return held.empty() ? chord.text() + " button" : chord.text();
}

float draw_hints(const Editor& editor, float bottom) {
  const float width = ImGui::GetIO().DisplaySize.x;
  ImGui::PushFont(small_font());
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, px(10, 4));
  ImGui::SetNextWindowBgAlpha(0.8f);
  begin_card("hints", {width / 2, bottom}, {0.5f, 1}, ImGuiWindowFlags_NoInputs);
  float used = 0;
  for (const auto& [keys, effect] : hints(editor)) {
    if (keys.empty()) continue;
    used += ImGui::CalcTextSize((keys + effect).c_str()).x + px(20);
    if (used > width - px(20)) break;
    text(keys, kKeyText);
    ImGui::SameLine(0, px(4));
    text(effect);
    ImGui::SameLine(0, px(16));
  }
  const float height = ImGui::GetWindowHeight();
  ImGui::End();
  ImGui::PopStyleVar();
  ImGui::PopFont();
  return height;
}

}  // namespace cairn::editor
