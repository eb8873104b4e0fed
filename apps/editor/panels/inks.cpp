#include "cairn/blocks.hpp"
#include "panels/panels.hpp"
#include "panels/theme.hpp"
#include "panels/tiles.hpp"
#include "work/replacement.hpp"

namespace cairn::editor {
namespace {

constexpr float kInkWidth = 230;

void draw_picker(Editor& editor) {
  ImVec4 color = floats_of(color_of(editor.ink()));
  ImGui::SetNextItemWidth(px(kInkWidth));
  constexpr ImGuiColorEditFlags kPlain = ImGuiColorEditFlags_NoSidePreview | ImGuiColorEditFlags_NoSmallPreview |
                                         ImGuiColorEditFlags_DisplayRGB | ImGuiColorEditFlags_DisplayHex |
                                         ImGuiColorEditFlags_NoOptions;
  if (ImGui::ColorPicker3("##colour", &color.x, kPlain)) editor.ink() = color_of(color);
}

/// Returns how well a block's name fits: 0 if it is the words, 1 if it starts with them, 2 if one of its words does,
/// 3 if it has them, and otherwise nothing.
std::optional<int> rank_of_name(const std::string& name, const std::string& wanted) {
  if (name.starts_with(wanted)) return name == wanted ? 0 : 1;
  if (name.find(' ' + wanted) != std::string::npos) return 2;
  return name.find(wanted) != std::string::npos ? std::optional(3) : std::nullopt;
}

}  // namespace

void InkPanel::search_blocks(const Snapshot& world) {
  if (blocks_.empty()) {
    for (const std::string& name : block_names()) {
      if (auto block = block_material(name); block && block->opacity > 0) blocks_.push_back(std::move(*block));
    }
  }
  found_.clear();
  std::string wanted = block_words(search_);
  // A typed state, such as oak_slab[type=top], is listed first.
  if (const auto typed = block_material(wanted, world.materials());
      typed && wanted.find_first_of(":[") != std::string::npos)
    found_.push_back(*typed);
  std::ranges::replace(wanted, '_', ' ');
  std::array<std::vector<Material>, 4> by_rank;
  for (const Material& block : blocks_) {
    if (const std::optional<int> rank = rank_of_name(ink_name(block), wanted)) by_rank.at(*rank).push_back(block);
  }
  for (const std::vector<Material>& some : by_rank) found_.insert(found_.end(), some.begin(), some.end());
}

void InkPanel::draw_blocks(Editor& editor) {
  ImGui::SetNextItemWidth(px(kInkWidth));
  const bool entered = text_field(editor, Shown::Field::block, "Search blocks", search_);
  if (std::exchange(searched_, search_) != search_) search_blocks(editor.status().world);
  if (entered && !found_.empty() && !search_.empty()) editor.choose_block(found_.front());
  if (entered && !found_.empty()) editor.shown.inks = false;

  const float side = px(32);
  ImGui::BeginChild("blocks", px(kInkWidth, 204));
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, px(0, 2));
  if (found_.empty()) text("No block has such a name", kFaintText);
  ImGuiListClipper clipper;
  for (clipper.Begin(static_cast<int>(found_.size()), side + px(2)); clipper.Step();) {
    for (int row = clipper.DisplayStart; row < clipper.DisplayEnd; ++row) {
      const Material& block = found_[row];
      const ImVec2 at = ImGui::GetCursorScreenPos();
      ImGui::PushID(row);
      if (ImGui::Selectable("", ink_text(editor.ink()) == block.block, 0, {0, side})) editor.choose_block(block);
      ImGui::PopID();
      draw_ink(editor, block, {at.x + px(4), at.y}, side);
      ImGui::GetWindowDrawList()->AddText({at.x + side + px(12), at.y + px(8)}, kText, ink_name(block).c_str());
    }
  }
  ImGui::PopStyleVar();
  ImGui::EndChild();
  ImGui::Checkbox("Place as the game does", &editor.brush.follows_game);
  if (ImGui::IsItemHovered())
    ImGui::SetTooltip("Turns blocks by the face and the view, joins them, and keeps doors whole");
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
