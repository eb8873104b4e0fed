// The palette's entries, and the colour and the finish of the one in the slot.

#include <cmath>

#include "cairn/palette.hpp"
#include "core/palette.hpp"
#include "panels/panels.hpp"
#include "panels/theme.hpp"
#include "panels/tiles.hpp"

namespace cairn::editor {
namespace {

void draw_swatch(Editor& editor, int number, float side, bool is_chosen) {
  const Ink ink = ink_of_entry(editor.palette()[number]);
  ImGui::PushID(number);
  if (ImGui::InvisibleButton("", {side, side})) editor.ink() = ink;
  ImGui::PopID();
  if (ImGui::IsItemHovered()) ImGui::SetTooltip("%s", ink_name(ink).c_str());
  const ImVec2 corner = ImGui::GetItemRectMin();
  draw_ink(editor, ink, {corner.x + px(1), corner.y + px(1)}, side - px(2));
  if (is_chosen) ImGui::GetWindowDrawList()->AddRect(corner, ImGui::GetItemRectMax(), IM_COL32_WHITE, px(4), 0, px(2));
}

void draw_swatches(Editor& editor) {
  constexpr int kAcross = 12;
  constexpr int kRowsShown = 6;
  const auto count = static_cast<int>(editor.palette().size());
  const int rows = (count + kAcross - 1) / kAcross;
  const float bar = rows > kRowsShown ? ImGui::GetStyle().ScrollbarSize : 0;
  const float side = std::floor((px(kSideWidth) - bar) / kAcross);
  const Material chosen = entry_of_ink(editor.ink());
  ImGui::PushStyleColor(ImGuiCol_ChildBg, 0);
  ImGui::BeginChild("swatches", {px(kSideWidth), side * static_cast<float>(std::min(rows, kRowsShown))});
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, 0});
  ImGuiListClipper clipper;
  for (clipper.Begin(rows, side); clipper.Step();) {
    for (int number = clipper.DisplayStart * kAcross; number < std::min(clipper.DisplayEnd * kAcross, count);
         ++number) {
      if (number % kAcross != 0) ImGui::SameLine();
      draw_swatch(editor, number, side, editor.palette()[number] == chosen);
    }
  }
  ImGui::PopStyleVar();
  ImGui::EndChild();
  ImGui::PopStyleColor();
}

void draw_palette_commands(Editor& editor) {
  const Material entry = entry_of_ink(editor.ink());
  const bool is_listed = std::ranges::count(editor.palette(), entry) != 0;
  const std::optional<int> pressed =
      choice_row({is_listed ? "Remove" : "Add", "Load...", "Save..."}, -1, px(kSideWidth));
  if (pressed == 1) editor.files.ask_to_load_palette();
  if (pressed == 2) editor.files.ask_to_save_palette();
  if (pressed != 0) return;
  std::vector<Material> entries = editor.palette();
  if (is_listed) {
    entries.erase(std::ranges::find(entries, entry));
  } else {
    entries.push_back(entry);
  }
  if (!entries.empty() && entries.size() <= kMaxPaletteEntries) editor.session.palette = std::move(entries);
}

/// Returns whether the entry changed.
bool draw_entry_color(Material& entry) {
  constexpr float kPickerWidth = 150;
  constexpr ImGuiColorEditFlags kBare = ImGuiColorEditFlags_NoSidePreview | ImGuiColorEditFlags_NoSmallPreview |
                                        ImGuiColorEditFlags_NoOptions | ImGuiColorEditFlags_NoLabel;
  const Material before = entry;
  ImVec4 color = floats_of(entry.color);
  ImGui::SetNextItemWidth(px(kPickerWidth));
  bool changed = ImGui::ColorPicker3("##picker", &color.x, kBare | ImGuiColorEditFlags_NoInputs);
  ImGui::SameLine();
  ImGui::BeginGroup();
  const float rest = px(kSideWidth - kPickerWidth - 8);
  ImGui::SetNextItemWidth(rest);
  changed = ImGui::ColorEdit3("##hex", &color.x, kBare | ImGuiColorEditFlags_DisplayHex) || changed;
  if (changed) entry.color = color_of(color);
  const auto finish = static_cast<int>(finish_of(entry));
  section("Finish");
  if (const auto first = choice_row({"Matte", "Glow"}, finish, rest))
    entry = with_finish(entry, static_cast<Finish>(*first));
  if (const auto second = choice_row({"Glass", "Metal"}, finish - 2, rest))
    entry = with_finish(entry, static_cast<Finish>(*second + 2));
  ImGui::EndGroup();
  return entry != before;
}

bool draw_entry_finish(Material& entry) {
  const auto slider = [](const char* name, float& value, float most) {
    field_label(name, px(kSideWidth));
    ImGui::PushID(name);
    const bool moved = ImGui::SliderFloat("", &value, 0, most, "%.2f", ImGuiSliderFlags_AlwaysClamp);
    ImGui::PopID();
    return moved;
  };
  // These are the ranges that a .vox file can hold.
  bool changed = slider("Emission", entry.emission, 16);
  if (float clear = 1 - entry.opacity; slider("Glass", clear, 0.9f)) {
    entry.opacity = 1 - clear;
    changed = true;
  }
  changed = slider("Metal", entry.metalness, 1) || changed;
  return slider("Rough", entry.roughness, 1) || changed;
}

}  // namespace

void draw_palette_panel(Editor& editor) {
  draw_swatches(editor);
  draw_palette_commands(editor);
  section(fmt::format("Slot {}", editor.slot + 1).c_str());
  Material entry = entry_of_ink(editor.ink());
  const bool recolored = draw_entry_color(entry);
  if (draw_entry_finish(entry) || recolored) editor.change_ink(entry);
  const bool has_former = editor.former_ink().has_value();
  ImGui::BeginDisabled(!has_former);
  if (lit_button("Update the voxels that had it", has_former, px(kSideWidth))) editor.update_former_ink();
  ImGui::EndDisabled();
}

}  // namespace cairn::editor
