#include <imgui.h>

#include "panels/panels.hpp"
#include "panels/theme.hpp"
#include "platform/process.hpp"

namespace cairn::editor {
namespace {

/// Whether a folder is an input, rather than a place to look for one.
bool is_save(const Path& folder) {
  std::error_code error;
  return exists(folder / "level.dat", error) || is_directory(folder / "region", error);
}

}  // namespace

void Browser::go_to(const Path& path) {
  typed_ = path.string();
  wants_focus_ = true;
}

void Browser::enter(const Path& folder) {
  const Path name = Path(typed_).has_filename() ? Path(typed_).filename() : proposed_;
  go_to(folder / (proposed_.empty() ? "" : name));
}

void Browser::list(const Path& folder) {
  folder_ = folder;
  entries_.clear();
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
    std::error_code ignored;
    const std::string name = entry->path().filename().string();
    if (!name.starts_with('.') || name == ".minecraft") entries_.push_back({!entry->is_directory(ignored), name});
  }
  problem_ = error ? error.message() : "";
  std::ranges::sort(entries_, {}, [](const Entry& entry) { return std::pair(entry.is_file, lower_cased(entry.name)); });
}

void Browser::draw_places(const Editor& editor) {
  const Folders& folders = editor.setup.folders;
  for (const auto& [name, folder] : {std::pair("Up", absolute(folder_ / "..").lexically_normal()),
                                     {"Home", folders.home},
                                     {"My worlds", folders.worlds()},
                                     {"Minecraft saves", folders.game_saves}}) {
    if (std::error_code error; !is_directory(folder, error)) continue;
    if (ImGui::Button(name)) enter(folder);
    ImGui::SameLine();
  }
  for (const Path& root : drive_roots()) {
    if (ImGui::Button(root.root_name().string().c_str())) enter(root);
    ImGui::SameLine();
  }
  ImGui::NewLine();
}

bool Browser::draw_entries() {
  bool accepted = false;
  if (!problem_.empty()) text(problem_, kFaintText);
  ImGuiListClipper clipper;
  for (clipper.Begin(static_cast<int>(entries_.size())); clipper.Step();) {
    for (int row = clipper.DisplayStart; row < clipper.DisplayEnd; ++row) {
      const Entry& entry = entries_[row];
      const Path path = folder_ / entry.name;
      ImGui::PushID(row);
      const bool clicked =
          list_row("  " + entry.name + (entry.is_file ? "" : "/"), path == typed_, entry.is_file ? kText : kKeyText);
      ImGui::PopID();
      // The second click of a double click on a folder would land in that folder's list.
      if (clicked && ImGui::GetIO().MouseClickedLastCount[0] == 1)
        entry.is_file || (is_save(path) && proposed_.empty()) ? go_to(path) : enter(path);
      accepted = accepted || (path == typed_ && ImGui::IsItemHovered() && ImGui::IsMouseDoubleClicked(0));
    }
  }
  return accepted;
}

void Browser::draw(Editor& editor) {
  std::optional<PathRequest>& request = editor.files.request;
  if (!request || editor.files.question || !begin_dialog(request->title.c_str())) return;
  if (request->is_export && draw_export_kinds(editor.files.exporting)) {
    request->start = editor.files.proposed_export();
    is_open_ = false;
  }
  if (!std::exchange(is_open_, true)) {
    proposed_ = request->start.filename();
    go_to(request->start);
    list(request->start.parent_path());
  }
  const ImVec2 window = ImGui::GetIO().DisplaySize;
  const float rest = px(request->is_export ? 410 : 260);
  const ImVec2 size(std::min(px(640), window.x - px(40)), std::clamp(window.y - rest, px(40), px(300)));
  draw_places(editor);
  ImGui::BeginChild("entries", size);
  const bool accepted = draw_entries();
  ImGui::EndChild();
  if (!ImGui::IsMouseDown(0) && std::exchange(wants_focus_, false)) {
    ImGui::SetKeyboardFocusHere();
    selects_all_ = true;
  }
  ImGui::SetNextItemWidth(size.x);
  selecting_field("##path", "", typed_, selects_all_);
  if (!request->is_export) {
    text(request->hint, kFaintText, size.x);
  } else if (draw_export_form(editor.files.exporting, typed_, request->hint, size.x)) {
    go_to(typed_);
  }

  // A bare name is in the folder that is shown.
  const Path path = folder_ / editor.setup.folders.expanded(typed_);
  if (Path(typed_).has_root_path() || typed_.starts_with("~/")) {
    if (path.parent_path() != folder_) list(path.parent_path());
  }
  const auto chosen = end_dialog({request->verb, "Cancel"}, accepted);
  if (!chosen) return;
  std::error_code error;
  const bool may_be_folder = proposed_.empty() && (is_save(path) || path / "" == typed_);
  if (chosen == 0 && is_directory(path, error) && !may_be_folder) {
    go_to(path / proposed_);
    return;
  }
  const auto answered = std::exchange(request, std::nullopt);
  is_open_ = false;
  if (chosen == 0 && answered) answered->take(path);
}

}  // namespace cairn::editor
