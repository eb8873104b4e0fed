// The bar at the bottom: the common tools and shapes, the size and the slots, each with its key.

#include "panels/panels.hpp"
#include "panels/theme.hpp"
#include "panels/tiles.hpp"

namespace cairn::editor {
namespace {

constexpr std::array<std::pair<const char*, Tool>, 5> kBarTools{{{"add", Tool::add},
                                                                 {"remove", Tool::remove},
                                                                 {"paint", Tool::paint},
                                                                 {"select", Tool::select},
                                                                 {"objects", Tool::objects}}};
constexpr std::array kShapeIds{"sphere", "box", "cylinder", "line", "flood"};

// These sizes are in points.
constexpr float kSlotWidth = 32;
constexpr float kGroupGap = 14;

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
  ImGui::SameLine(0, px(kTileGap));
  step("larger", "+");
}

void draw_slots(Editor& editor) {
  for (std::size_t slot = 0; slot < kSlots; ++slot) {
    const std::string id = fmt::format("slot_{}", slot + 1);
    const ImVec2 corner = blank_button(editor, id, kSlotWidth, slot == editor.slot);
    const Ink& ink = editor.session.slots.at(slot);
    if (ImGui::IsItemHovered()) {
      ImGui::SetTooltip("%s", ink_name(ink).c_str());
      if (ImGui::IsMouseDoubleClicked(0)) editor.shown.inks = true;
    }
    draw_ink(editor, ink, {corner.x + px(3), corner.y + px(5)}, px(kSlotWidth - 6));
    small_text({corner.x + px(kSlotWidth / 2), corner.y + px(33)}, 0.5f, kKeyText, editor.settings.key_of(id));
  }
  tile(editor, "inks", editor.shown.inks, "Choose");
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
  group(kBarTools.size() * (kTileWidth + kTileGap));
  for (const auto& [id, tool] : kBarTools) tile(editor, id, tool == brush.tool, action(id).label);
  group(kShapeIds.size() * (kTileWidth + kTileGap));
  for (std::size_t shape = 0; shape < kShapeIds.size(); ++shape) {
    const char* const id = kShapeIds.at(shape);
    tile(editor, id, brush.sculpts() && brush.shape == static_cast<BrushShape>(shape), action(id).label);
  }
  group(96);
  draw_size(editor);
  group(kSlots * (kSlotWidth + kTileGap) + kTileWidth);
  draw_slots(editor);
  const float height = ImGui::GetWindowHeight() + margin + px(4);
  ImGui::End();
  ImGui::PopStyleVar();
  return height + draw_hints(editor, size.y - height);
}

}  // namespace cairn::editor
