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
  items(editor, {"new_model", "new_endless", "new", nullptr, "open"});
  if (ImGui::BeginMenu("Open recent", !editor.recent.empty())) {
    for (const Path& path : std::vector(editor.recent)) {
      ImGui::PushID(path.c_str());
      if (list_row(path.filename().string() + "   in " + path.parent_path().string(), false)) editor.files.reopen(path);
      ImGui::PopID();
    }
    ImGui::EndMenu();
  }
  items(editor, {nullptr, "save_as", "export", "export_selection", nullptr, "render", "turntable", "screenshot",
                 nullptr, "place"});
  if (ImGui::MenuItem("Add a resource pack...")) editor.files.ask_for_pack();
  if (ImGui::MenuItem("Remove the resource packs", nullptr, false, !editor.reading.textures.packs.empty()))
    editor.files.use_packs({});
  items(editor, {nullptr, "quit"});
}

void view_menu(Editor& editor) {
  items(editor, {"frame", "view_front", "view_side", "view_top"});
  items(editor, {"orthographic"}, editor.viewport.navigator.is_parallel());
  items(editor, {"trackpad"}, editor.settings.mouse.is_trackpad);
  items(editor, {nullptr, "walk", "stored_view", "go_to", "find", "save_camera"});
  items(editor, {"cameras"}, editor.shown.cameras);
  items(editor, {nullptr});
  items(editor, {"path_tracer"}, editor.viewport.traces_paths);
  items(editor, {"copy_command", nullptr});
  items(editor, {"grid"}, editor.session.has_grid);
  items(editor, {"slice"}, editor.viewport.slice.has_value());
  items(editor, {"figures"}, editor.shown.figures);
  if (!ImGui::BeginMenu("Debug views")) return;
  items(editor, {"debug_view", nullptr});
  for (std::size_t number = 0; number < kDebugViewNames.size(); ++number) {
    const auto view = static_cast<DebugView>(number);
    if (ImGui::MenuItem(kDebugViewNames.at(number), nullptr, editor.viewport.debug == view))
      editor.viewport.debug = view;
  }
  ImGui::EndMenu();
}

void tab(Editor& editor, const char* id, const char* label, bool is_on) {
  if (ImGui::MenuItem(label, nullptr, is_on)) editor.perform(id);
  action_tooltip(editor, id);
}

/// These open the panels and switch the modes that the bar has no room for.
void draw_tabs(Editor& editor) {
  const Shown::Side side = editor.shown.side;
  ImGui::Separator();
  tab(editor, "model_panel", "Model", side == Shown::Side::model);
  tab(editor, "palette_panel", "Palette", side == Shown::Side::palette);
  tab(editor, "places_panel", "Go to", side == Shown::Side::places);
  tab(editor, "light_panel", "Light", side == Shown::Side::light);
  ImGui::Separator();
  tab(editor, "walk", "Walk", editor.controls.walking());
  tab(editor, "path_tracer", "Path tracer", editor.viewport.traces_paths);
  if (editor.player.scene() != nullptr) tab(editor, "play", "Play", editor.player.is_playing());
}

std::string state_of_view(const Editor& editor) {
  const Viewport& viewport = editor.viewport;
  if (viewport.is_traced())
    return fmt::format("{} of {} samples  \u00b7  ", viewport.refiner.samples(), viewport.lighting.samples);
  return editor.game ? fmt::format("Textures of Minecraft {}  \u00b7  ", editor.game->version) : "";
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
    items(editor, {"undo", "redo", nullptr, "cut", "copy", "paste", nullptr, "select_all", "turn", "flip", "fill",
                   "recolor", "replace", "delete"});
  });
  menu("View", [&] { view_menu(editor); });
  menu("Help", [&] { items(editor, {"help"}, editor.shown.help); });
  draw_tabs(editor);

  std::string state = state_of_view(editor) + state_of_saving(editor);
  if (ImGui::CalcTextSize(state.c_str()).x > ImGui::GetContentRegionAvail().x - px(12)) state = state_of_saving(editor);
  ImGui::SetCursorPosX(
      std::max(ImGui::GetCursorPosX(), ImGui::GetWindowWidth() - ImGui::CalcTextSize(state.c_str()).x - px(12)));
  text(state, kFaintText);
  const float height = ImGui::GetWindowHeight();
  ImGui::EndMainMenuBar();
  return height;
}

}  // namespace cairn::editor
