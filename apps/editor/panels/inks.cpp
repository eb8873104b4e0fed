#include <imgui.h>
#include <imgui_stdlib.h>

#include "cairn/blocks.hpp"
#include "panels/panels.hpp"
#include "panels/theme.hpp"

namespace cairn::editor {
namespace {

constexpr float kInkWidth = 230;

/// Returns a block's name for display, as in "oak planks".
std::string spoken_name(const Material& block) {
  const std::size_t start = block.block.find(':') + 1;
  std::string name = block.block.substr(start, block.block.find('[') - start);
  std::ranges::replace(name, '_', ' ');
  return name;
}

void draw_picker(Editor& editor) {
  ImVec4 color = ImGui::ColorConvertU32ToFloat4(opaque(color_of(editor.ink())));
  ImGui::SetNextItemWidth(px(kInkWidth));
  constexpr ImGuiColorEditFlags kPlain = ImGuiColorEditFlags_NoSidePreview | ImGuiColorEditFlags_NoSmallPreview |
                                         ImGuiColorEditFlags_DisplayRGB | ImGuiColorEditFlags_DisplayHex |
                                         ImGuiColorEditFlags_NoOptions;
  if (!ImGui::ColorPicker3("##colour", &color.x, kPlain)) return;
  const ImU32 chosen = ImGui::ColorConvertFloat4ToU32(color);
  editor.ink() = Color{static_cast<std::uint8_t>(chosen), static_cast<std::uint8_t>(chosen >> 8),
                       static_cast<std::uint8_t>(chosen >> 16)};
}

}  // namespace

void InkPanel::draw_blocks(Editor& editor) {
  if (blocks_.empty()) {
    for (const std::string& name : block_names()) {
      if (auto block = block_material(name); block && block->opacity > 0) blocks_.push_back(std::move(*block));
    }
  }
  ImGui::SetNextItemWidth(px(kInkWidth));
  const bool entered =
      ImGui::InputTextWithHint("##search", "Search blocks", &search_, ImGuiInputTextFlags_EnterReturnsTrue);
  std::string wanted = lower_cased(search_);
  std::ranges::replace(wanted, '_', ' ');
  std::vector<const Material*> found;
  // A typed state, such as oak_slab[type=top], is listed first.
  const Result<Material> typed = block_material(lower_cased(search_));
  const bool is_state = typed && (search_.find_first_of(":[") != std::string::npos);
  if (is_state) found.push_back(&*typed);
  for (const Material& block : blocks_) {
    const std::string name = spoken_name(block);
    if (name.find(wanted) != std::string::npos) found.insert(name == wanted ? found.begin() : found.end(), &block);
  }
  if (entered && !found.empty()) editor.ink() = *found.front();

  ImGui::BeginChild("blocks", px(kInkWidth, 236));
  if (found.empty()) text("No block has such a name", kFaintText);
  ImGuiListClipper clipper;
  for (clipper.Begin(static_cast<int>(found.size())); clipper.Step();) {
    for (int row = clipper.DisplayStart; row < clipper.DisplayEnd; ++row) {
      const Material& block = *found[row];
      const ImVec2 at = ImGui::GetCursorScreenPos();
      ImGui::PushID(row);
      if (list_row("        " + spoken_name(block), ink_text(editor.ink()) == block.block)) editor.ink() = block;
      ImGui::PopID();
      ImGui::GetWindowDrawList()->AddRectFilled({at.x + px(4), at.y}, {at.x + px(20), at.y + px(16)},
                                                opaque(block.color));
    }
  }
  ImGui::EndChild();
}

void InkPanel::draw(Editor& editor, const Room& room) {
  begin_card("inks", {room.width - px(8), room.bottom - px(6)}, {1, 1});
  heading(fmt::format("Slot {}: a colour, or a block", editor.slot + 1).c_str(), &editor.shown.inks);
  draw_picker(editor);
  ImGui::SameLine(0, px(14));
  ImGui::BeginGroup();
  draw_blocks(editor);
  ImGui::EndGroup();
  ImGui::End();
}

}  // namespace cairn::editor
