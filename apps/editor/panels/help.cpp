#include <fmt/format.h>

#include "panels/panels.hpp"
#include "panels/theme.hpp"

namespace cairn::editor {
namespace {

void help_row(const std::string& label, const std::string& keys) {
  const float left = ImGui::GetCursorPosX();
  text(label);
  ImGui::SameLine();
  ImGui::SetCursorPosX(std::max(ImGui::GetCursorPosX(), left + px(250) - ImGui::CalcTextSize(keys.c_str()).x));
  text(keys, kKeyText);
}

void help_title(const char* title) {
  ImGui::Dummy(px(0, 4));
  text(title, kFaintText);
}

std::string keys_text(const Editor& editor, const Action& of) {
  std::vector<std::string> keys;
  for (const Chord& chord : editor.settings.keys_of(of)) keys.push_back(chord.text());
  return fmt::format("{}", fmt::join(keys, ", "));
}

void help_group(const Editor& editor, const char* group, const char* title = nullptr) {
  help_title(title != nullptr ? title : group);
  for (const Action& each : actions()) {
    if (each.group != group) continue;
    help_row(each.label, keys_text(editor, each));
    if (ImGui::IsItemHovered()) ImGui::SetTooltip("\"%s\" in the settings", each.id.c_str());
  }
}

/// Lists nine numbered actions in one row.
void help_run(const Editor& editor, const char* label, const char* prefix) {
  const auto key = [&](int number) { return editor.settings.key_of(fmt::format("{}_{}", prefix, number)); };
  help_row(label, key(1) + " to " + key(kSlots));
}

void help_mouse(const Editor& editor) {
  constexpr std::array kLabels{"Use the tool", "Pick a colour or a block", "Look around, and fly", "Orbit", "Pan",
                               "Zoom"};
  constexpr std::size_t kMostShown = 2;
  help_title("Mouse");
  for (std::size_t number = 0; number < kLabels.size(); ++number) {
    const auto use = static_cast<MouseUse>(number);
    std::vector<std::string> all;
    for (const MouseChord chord : editor.settings.mouse.chords_of(use)) all.push_back(gesture_text(editor, use, chord));
    help_row(kLabels.at(number),
             fmt::format("{}", fmt::join(std::span(all).first(std::min(all.size(), kMostShown)), ", ")));
    if (all.size() > kMostShown && ImGui::IsItemHovered())
      ImGui::SetTooltip("%s", fmt::format("{}", fmt::join(all, ", ")).c_str());
  }
}

void help_column(const Editor& editor, int number) {
  if (number == 0) {
    help_mouse(editor);
    help_group(editor, "Flight", "Flying and walking");
    help_row("Faster", "Shift");
    help_group(editor, "Camera");
    help_run(editor, "Go to a saved camera", "camera");
    help_group(editor, "Getting about");
  } else if (number == 1) {
    help_group(editor, "Tools");
    help_group(editor, "Brush");
    help_run(editor, "Slots", "slot");
    help_group(editor, "Panels");
  } else if (number == 2) {
    help_group(editor, "Edit");
    help_group(editor, "Move", "Move a selection or an object");
    help_group(editor, "View");
  } else {
    help_group(editor, "Light");
    help_group(editor, "File");
  }
}

}  // namespace

void draw_help(Editor& editor, const Room& room) {
  ImGui::SetNextWindowSizeConstraints({0, 0}, {room.width, std::max(room.bottom - room.top - px(8), px(100))});
  ImGui::SetNextWindowBgAlpha(1);
  begin_card("help", {room.width / 2, (room.top + room.bottom) / 2}, {0.5f, 0.5f});
  if (ImGui::IsWindowAppearing()) ImGui::SetWindowFocus();
  heading("Keys", &editor.shown.help);
  ImGui::PushFont(small_font());
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, px(8, 2));
  const int across = room.width >= px(1130) ? 4 : 1 + static_cast<int>(room.width >= px(580));
  for (int number = 0; number < 4; ++number) {
    if (number % across != 0) ImGui::SameLine(0, px(32));
    ImGui::BeginGroup();
    help_column(editor, number);
    ImGui::EndGroup();
  }
  ImGui::PopStyleVar();
  ImGui::PopFont();
  ImGui::Spacing();
  ImGui::Separator();
  const Path file = editor.setup.folders.settings();
  ImGui::AlignTextToFramePadding();
  text("Change keys and mouse buttons in " + file.string(), kFaintText);
  if (std::error_code error; !exists(file, error)) {
    if (across > 1) ImGui::SameLine();
    if (ImGui::Button("Write it with these")) {
      if (const auto written = write_text(file, editor.settings.text()); !written)
        editor.notices.error(written.error().message);
    }
  }
  ImGui::End();
}

}  // namespace cairn::editor
