// The bar at the bottom: modes, shapes, the size and the slots, each with its key; and above it, what to do next.

#include <cmath>

#include "panels/panels.hpp"
#include "panels/theme.hpp"

namespace cairn::editor {
namespace {

constexpr std::array kToolIds{"add", "remove", "paint", "select", "objects"};
constexpr std::array kShapeIds{"sphere", "box", "cylinder", "line", "flood"};

// These sizes are in points.
constexpr float kTileWidth = 56;
constexpr float kTileHeight = 50;
constexpr float kSlotWidth = 32;
constexpr float kGap = 2;
constexpr float kGroupGap = 14;

/// Draws in points, relative to the middle of an icon.
struct Pen {
  ImVec2 at(float x, float y) const { return {middle.x + x * unit, middle.y + y * unit}; }

  void path(std::initializer_list<ImVec2> points, bool closed = false) const {
    for (const ImVec2 point : points) list->PathLineTo(at(point.x, point.y));
    list->PathStroke(kText, closed ? ImDrawFlags_Closed : 0, 1.5f * unit);
  }

  /// The angles are in half turns, clockwise from the right.
  void arc(ImVec2 centre, ImVec2 radii, float from = 0, float to = 2) const {
    constexpr int kSteps = 24;
    for (int step = 0; step <= kSteps; ++step) {
      const float angle = std::numbers::pi_v<float> * std::lerp(from, to, static_cast<float>(step) / kSteps);
      list->PathLineTo(at(centre.x + radii.x * std::cos(angle), centre.y + radii.y * std::sin(angle)));
    }
    list->PathStroke(kText, 0, 1.5f * unit);
  }

  ImDrawList* list;
  ImVec2 middle;
  float unit;
};

void draw_icon(const Pen& pen, std::string_view id) {
  if (id == "add" || id == "remove") pen.path({{-8, 0}, {8, 0}});
  if (id == "add") pen.path({{0, -8}, {0, 8}});
  if (id == "paint") {
    pen.path({{-8, -8}, {5, -8}, {5, -3}, {-8, -3}}, true);
    pen.path({{5, -5.5f}, {8, -5.5f}, {8, 0}, {-1, 1.5f}, {-1, 9}});
  } else if (id == "select") {
    for (const float x : {-1.0f, 1.0f}) {
      for (const float y : {-1.0f, 1.0f}) pen.path({{8 * x, 3 * y}, {8 * x, 8 * y}, {3 * x, 8 * y}});
    }
  } else if (id == "objects") {
    pen.path({{0, -9}, {7, 4}, {-7, 4}}, true);
    pen.path({{0, 4}, {0, 9}});
  } else if (id == "sphere") {
    pen.arc({0, 0}, {8, 8});
    pen.arc({0, 0}, {8, 3}, 0, 1);
  } else if (id == "box") {
    pen.path({{0, -9}, {8, -4.5f}, {8, 4.5f}, {0, 9}, {-8, 4.5f}, {-8, -4.5f}}, true);
    pen.path({{-8, -4.5f}, {0, 0}, {8, -4.5f}});
    pen.path({{0, 0}, {0, 9}});
  } else if (id == "cylinder") {
    pen.arc({0, -5.5f}, {7, 3});
    pen.arc({0, 5.5f}, {7, 3}, 0, 1);
    for (const float x : {-7.0f, 7.0f}) pen.path({{x, -5.5f}, {x, 5.5f}});
  } else if (id == "line") {
    pen.path({{-4.5f, 4.5f}, {4.5f, -4.5f}});
    for (const float x : {-6.0f, 6.0f}) pen.arc({x, -x}, {2.2f, 2.2f});
  } else if (id == "flood") {
    pen.path({{-5, -0.5f}, {0, -9}, {5, -0.5f}});
    pen.arc({0, 2.7f}, {6, 6}, -0.18f, 1.18f);
  } else if (id == "inks") {
    for (const ImVec2 centre : {ImVec2(0, -3.5f), ImVec2(-4, 3.5f), ImVec2(4, 3.5f)}) pen.arc(centre, {5, 5});
  }
}

/// `align` is the point of the text that lands at `at`: 0 for the left and 1 for the right.
void small_text(ImVec2 at, float align, ImU32 color, const std::string& words) {
  ImFont* font = small_font();
  const float width = font->CalcTextSizeA(font->FontSize, FLT_MAX, 0, words.c_str()).x;
  ImGui::GetWindowDrawList()->AddText(font, font->FontSize, {at.x - align * width, at.y}, color, words.c_str());
}

/// Draws a button with no label, and returns its top left corner.
ImVec2 blank_button(Editor& editor, const std::string& id, float width, bool chosen) {
  ImGui::PushStyleColor(ImGuiCol_Button, chosen ? kAccent : 0);
  ImGui::PushStyleColor(ImGuiCol_ButtonHovered, chosen ? kAccent : ImGui::GetColorU32(ImGuiCol_ButtonHovered));
  if (ImGui::Button(("##" + id).c_str(), px(width, kTileHeight))) editor.perform(id);
  ImGui::PopStyleColor(2);
  const ImVec2 corner = ImGui::GetItemRectMin();
  ImGui::SameLine(0, px(kGap));
  return corner;
}

void tile(Editor& editor, const char* id, bool chosen, const std::string& label) {
  const ImVec2 corner = blank_button(editor, id, kTileWidth, chosen);
  const float middle = corner.x + px(kTileWidth / 2);
  draw_icon({ImGui::GetWindowDrawList(), {middle, corner.y + px(19)}, px(100) / 100}, id);
  small_text({middle, corner.y + px(33)}, 0.5f, kText, label);
  small_text({corner.x + px(kTileWidth - 4), corner.y + px(2)}, 1, kKeyText, editor.settings.key_of(id));
}

void draw_size(Editor& editor) {
  const auto step = [&](const char* id, const char* sign) {
    const ImVec2 corner = blank_button(editor, id, 24, false);
    small_text({corner.x + px(12), corner.y + px(12)}, 0.5f, kText, sign);
    small_text({corner.x + px(12), corner.y + px(33)}, 0.5f, kKeyText, editor.settings.key_of(id));
  };
  step("smaller", "\u2013");
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  ImGui::BeginGroup();
  ImGui::SetCursorPosY(ImGui::GetCursorPosY() + px(5));
  ImGui::SetNextItemWidth(px(42));
  ImGui::DragInt("##size", &editor.brush.size, 0.2f, 1, kLargestBrush, "%d", ImGuiSliderFlags_AlwaysClamp);
  ImGui::EndGroup();
  small_text({corner.x + px(21), corner.y + px(33)}, 0.5f, kText, "Size");
  ImGui::SameLine(0, px(kGap));
  step("larger", "+");
}

void draw_slots(Editor& editor) {
  for (std::size_t slot = 0; slot < kSlots; ++slot) {
    const std::string id = fmt::format("slot_{}", slot + 1);
    const ImVec2 corner = blank_button(editor, id, kSlotWidth, slot == editor.slot);
    const Ink& ink = editor.session.slots.at(slot);
    if (ImGui::IsItemHovered()) {
      ImGui::SetTooltip("%s", ink_text(ink).c_str());
      if (ImGui::IsMouseDoubleClicked(0)) editor.shown.inks = true;
    }
    const ImVec2 low(corner.x + px(4), corner.y + px(5));
    const ImVec2 high(corner.x + px(kSlotWidth - 4), corner.y + px(30));
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const bool is_block = !ink_text(ink).starts_with('#');
    list.AddRectFilled(low, high, opaque(color_of(ink)), is_block ? 0 : px(6));
    list.AddRect(low, high, IM_COL32(255, 255, 255, slot == editor.slot ? 230 : 40), is_block ? 0 : px(6));
    small_text({corner.x + px(kSlotWidth / 2), corner.y + px(33)}, 0.5f, kKeyText, editor.settings.key_of(id));
  }
  tile(editor, "inks", editor.shown.inks, "Choose");
}

/// Pairs of what to press and what it does.
std::vector<std::pair<std::string, std::string>> hints(const Editor& editor) {
  const auto key = [&](const char* id) { return editor.settings.key_of(id); };
  const std::string level = key("fly_ahead") + key("fly_left") + key("fly_back") + key("fly_right");
  if (editor.controls.flying()) {
    return {
        {level, "fly"}, {key("fly_down") + " " + key("fly_up"), "down, up"}, {"Shift", "faster"}, {"Wheel", "speed"}};
  }
  if (editor.status().floating) {
    return {{"Click", "put it down"}, {"Shift+click", "and another"}, {key("turn"), "turn"}, {key("cancel"), "cancel"}};
  }
  const Brush& brush = editor.brush;
  constexpr std::array kVerbs{"build", "dig", "paint", "select, or move the selection", "move an object"};
  std::vector<std::pair<std::string, std::string>> all{{"Drag", kVerbs.at(static_cast<int>(brush.tool))}};
  if (brush.tool == Tool::remove && brush.shape < BrushShape::line) all.emplace_back("Hold", "tunnel");
  if (brush.tool == Tool::add || brush.tool == Tool::paint) all.emplace_back("Alt+click", "pick");
  if (brush.tool == Tool::select) all.emplace_back("Shift+drag", "extend");
  all.insert(all.end(), {{key("undo"), "undo"},
                         {"Right button + " + level, "fly"},
                         {"Middle button", "orbit"},
                         {"Wheel", "zoom"},
                         {key("help"), "all keys"}});
  return all;
}

float draw_hints(const Editor& editor, ImVec2 at) {
  ImGui::PushFont(small_font());
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, px(10, 4));
  ImGui::SetNextWindowBgAlpha(0.8f);
  begin_card("hints", at, {0.5f, 1}, ImGuiWindowFlags_NoInputs);
  float used = 0;
  for (const auto& [keys, effect] : hints(editor)) {
    used += ImGui::CalcTextSize((keys + effect).c_str()).x + px(20);
    if (used > 2 * at.x - px(20)) break;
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

}  // namespace

float draw_bar(Editor& editor) {
  const ImVec2 size = ImGui::GetIO().DisplaySize;
  const float margin = px(8);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, px(6, 5));
  begin_card("bar", {size.x / 2, size.y - margin}, {0.5f, 1});
  float used = 0;
  // In a narrow window, a group that does not fit starts another row.
  const auto group = [&](float points) {
    const bool wraps = used + px(points + kGroupGap) > size.x - 3 * margin;
    if (used > 0) wraps ? ImGui::NewLine() : ImGui::SameLine(0, px(kGroupGap));
    used = (wraps ? 0 : used) + px(points + kGroupGap);
  };
  const Brush& brush = editor.brush;
  group(kToolIds.size() * (kTileWidth + kGap));
  for (const char* id : kToolIds) tile(editor, id, id == kToolIds.at(static_cast<int>(brush.tool)), action(id).label);
  group(kShapeIds.size() * (kTileWidth + kGap));
  for (const char* id : kShapeIds) {
    tile(editor, id, brush.sculpts() && id == kShapeIds.at(static_cast<int>(brush.shape)), action(id).label);
  }
  group(96);
  draw_size(editor);
  group(kSlots * (kSlotWidth + kGap) + kTileWidth);
  draw_slots(editor);
  const float height = ImGui::GetWindowHeight() + margin + px(4);
  ImGui::End();
  ImGui::PopStyleVar();
  return height + draw_hints(editor, {size.x / 2, size.y - height});
}

}  // namespace cairn::editor
