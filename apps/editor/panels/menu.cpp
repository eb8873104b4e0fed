#include "panels/panels.hpp"
#include "panels/theme.hpp"

namespace cairn::editor {
namespace {

/// A null id is a separator.
void items(Editor& editor, std::initializer_list<const char*> ids, bool ticked = false) {
  for (const char* id : ids) {
    if (id == nullptr) {
      ImGui::Separator();
    } else if (ImGui::MenuItem(action(id).label.c_str(), editor.settings.key_of(id).c_str(), ticked)) {
      editor.perform(id);
    }
  }
}

void file_menu(Editor& editor) {
  items(editor, {"new", "open"});
  if (ImGui::BeginMenu("Open recent", !editor.recent.empty())) {
    for (const Path& path : std::vector(editor.recent)) {
      ImGui::PushID(path.c_str());
      if (list_row(path.filename().string() + "   in " + path.parent_path().string(), false)) editor.files.open(path);
      ImGui::PopID();
    }
    ImGui::EndMenu();
  }
  items(editor, {nullptr, "save_as", "export", "export_selection", "screenshot", nullptr, "place", nullptr, "quit"});
}

void view_menu(Editor& editor) {
  items(editor, {"frame", "stored_view", "save_camera"});
  items(editor, {"cameras"}, editor.shown.cameras);
  items(editor, {"copy_command", nullptr});
  items(editor, {"slice"}, editor.viewport.slice.has_value());
  items(editor, {"figures"}, editor.shown.figures);
  items(editor, {nullptr, "debug_view"});
  for (std::size_t number = 0; number < kDebugViewNames.size(); ++number) {
    const auto view = static_cast<DebugView>(number);
    if (ImGui::MenuItem(kDebugViewNames.at(number), nullptr, editor.viewport.debug == view))
      editor.viewport.debug = view;
  }
}

std::string state_of_saving(Editor& editor) {
  const Status& status = editor.status();
  if (status.input.empty()) return "No world is open";
  if (!status.failure.empty()) return "Not saved";
  if (status.dragging || editor.is_editing()) return "Editing";
  if (status.world_file == status.world_path) return "All edits are saved";
  const std::string name = status.world_path.filename().string();
  return status.world_file.empty() ? "Edits will go to a recovery world; " + name + " stays as it is"
                                   : "Edits are saved in a recovery world; " + name + " is as it was";
}

}  // namespace

float draw_menu(Editor& editor) {
  if (!ImGui::BeginMainMenuBar()) return 0;
  const auto menu = [&](const char* name, const auto& fill) {
    if (!ImGui::BeginMenu(name)) return;
    fill();
    if (ImGui::IsKeyPressed(ImGui::GetKeyIndex(ImGuiKey_Escape))) ImGui::CloseCurrentPopup();
    ImGui::EndMenu();
  };
  menu("File", [&] { file_menu(editor); });
  menu("Edit", [&] {
    items(editor, {"undo", "redo", nullptr, "cut", "copy", "paste", nullptr, "select_all", "turn", "fill", "delete"});
  });
  menu("View", [&] { view_menu(editor); });
  menu("Help", [&] { items(editor, {"help"}, editor.shown.help); });

  const std::string textures =
      editor.game ? fmt::format("Textures of Minecraft {}  \u00b7  ", editor.game->version) : "";
  const std::string state = textures + state_of_saving(editor);
  ImGui::SetCursorPosX(
      std::max(ImGui::GetCursorPosX(), ImGui::GetWindowWidth() - ImGui::CalcTextSize(state.c_str()).x - px(12)));
  text(state, kFaintText);
  const float height = ImGui::GetWindowHeight();
  ImGui::EndMainMenuBar();
  return height;
}

}  // namespace cairn::editor
