#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>

#include "cairn/minecraft_target.hpp"
#include "panels/panels.hpp"
#include "panels/theme.hpp"

namespace cairn::editor {
namespace {

/// Draws a drop-down list. Its first row is called `usual`, and chooses the empty string.
void draw_choice(const char* label, std::string& chosen, const std::string& usual, std::span<const std::string> names) {
  ImGui::SetNextItemWidth(px(130));
  if (!ImGui::BeginCombo(label, (chosen.empty() ? usual : chosen).c_str())) return;
  if (ImGui::Selectable(usual.c_str(), chosen.empty())) chosen.clear();
  for (const std::string& name : names) {
    if (ImGui::Selectable(name.c_str(), name == chosen)) chosen = name;
  }
  ImGui::EndCombo();
}

void draw_minecraft_choices(ExportChoices& choices) {
  static const std::vector<std::string> newest_first = [] {
    std::vector<std::string> all = game_versions();
    std::ranges::reverse(all);
    return all;
  }();
  static const std::vector<std::string> sets = block_sets();
  if (choices.kind != ExportChoices::Kind::save_copy) {
    draw_choice("Game version", choices.minecraft.game_version, "Automatic", newest_first);
    ImGui::SameLine(0, px(16));
  }
  draw_choice("Blocks for colours", choices.minecraft.block_set, sets.front(), std::span(sets).subspan(1));
  ImGui::SameLine(0, px(16));
  ImGui::Checkbox("Dither", &choices.minecraft.dither);
}

/// Returns whether one was pressed, which changes the extension.
bool draw_common_formats(std::string& path, float width) {
  constexpr std::array kExtensions{".vox", ".glb", ".obj", ".schem", ".litematic"};
  const auto* const own = std::ranges::find(kExtensions, lower_cased(Path(path).extension().string()));
  const std::optional<int> pressed = choice_row({"MagicaVoxel", "glTF", "OBJ", "WorldEdit", "Litematica"},
                                                static_cast<int>(own - kExtensions.begin()), width);
  if (pressed) path = Path(path).replace_extension(kExtensions.at(*pressed)).string();
  return pressed.has_value();
}

}  // namespace

bool draw_export_kinds(ExportChoices& choices) {
  constexpr std::array kKinds{"A file", "A copy of a Minecraft save, with the edits", "A new Minecraft save"};
  const ExportChoices::Kind before = choices.kind;
  for (int kind = 0; kind < std::ssize(kKinds); ++kind) {
    if (kind > 0) ImGui::SameLine(0, px(16));
    if (ImGui::RadioButton(kKinds.at(kind), kind == static_cast<int>(choices.kind)))
      choices.kind = static_cast<ExportChoices::Kind>(kind);
  }
  return choices.kind != before;
}

bool draw_export_form(ExportChoices& choices, std::string& path, const std::string& file_hint, float width) {
  const bool is_file = choices.kind == ExportChoices::Kind::file;
  const bool renamed = is_file && draw_common_formats(path, width);
  text(is_file ? file_hint : "The name of a new folder. The game lists it if it is in the folder 'saves'", kFaintText,
       width);
  if (choices.kind == ExportChoices::Kind::save_copy) {
    ImGui::SetNextItemWidth(width - px(110));
    std::string base = choices.base.string();
    if (ImGui::InputTextWithHint("Save to copy", "The folder of a Java save. It is only read", &base))
      choices.base = base;
  }
  if (choices.is_for_minecraft(path)) draw_minecraft_choices(choices);
  return renamed;
}

}  // namespace cairn::editor
