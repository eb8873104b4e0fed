#include "panels/panels.hpp"
#include "panels/theme.hpp"

namespace cairn::editor {
namespace {

void draw_progress(const std::string& title, Meter& meter, const Room& room) {
  begin_card("progress", {room.width / 2, room.top + px(8)}, {0.5f, 0});
  text(meter.cancelled ? "Stopping" : title, kText, px(360));
  const auto fraction = static_cast<float>(meter.fraction);
  // Some work cannot report its progress.
  ImGui::ProgressBar(fraction, {px(280), 0}, fraction > 0 ? nullptr : "");
  if (fraction == 0) {
    const auto share = static_cast<float>(std::abs(std::fmod(ImGui::GetTime(), 2) - 1));
    const ImVec2 low(ImGui::GetItemRectMin().x + share * px(220), ImGui::GetItemRectMin().y);
    ImGui::GetWindowDrawList()->AddRectFilled(low, {low.x + px(60), ImGui::GetItemRectMax().y}, kAccent, px(5));
  }
  ImGui::SameLine();
  if (ImGui::Button("Cancel")) meter.cancelled = true;
  ImGui::End();
}

}  // namespace

void draw_alarm(Editor& editor, Room& room) {
  const Status& status = editor.status();
  if (status.failure.empty()) return;
  const bool unsaved = status.unsaved;
  ImGui::GetBackgroundDrawList()->AddRect({0, room.top}, ImGui::GetIO().DisplaySize, kAlarm, 0, 0, px(12));
  ImGui::PushStyleColor(ImGuiCol_WindowBg, kAlarm);
  ImGui::PushStyleColor(ImGuiCol_Button, IM_COL32(0, 0, 0, 90));
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 0);
  ImGui::SetNextWindowSizeConstraints({room.width, 0}, {room.width, FLT_MAX});
  begin_card("alarm", {0, room.top}, {0, 0});
  text((unsaved ? "Your last edits are NOT SAVED. " : "That change could not be made. ") + status.failure,
       IM_COL32_WHITE, room.width - px(24));
  if (unsaved) {
    action_button(editor, "save", px(140), "Try again");
  } else if (ImGui::Button("Dismiss")) {
    editor.run(&Workbench::cancel);
  }
  ImGui::SameLine();
  action_button(editor, "save_as", px(240), "Save a copy elsewhere...");
  room.top += ImGui::GetWindowHeight();
  ImGui::End();
  ImGui::PopStyleVar();
  ImGui::PopStyleColor(2);
}

void draw_messages(Editor& editor, const Room& room) {
  if (Meter* saving = editor.saving()) {
    draw_progress("Making a recovery world for your edits", *saving, room);
  } else if (editor.files.meter.running) {
    draw_progress(editor.files.job, editor.files.meter, room);
  }
  float bottom = room.bottom - px(6);
  for (const Notices::Notice& notice : std::vector(editor.notices.all())) {
    ImGui::PushStyleColor(ImGuiCol_WindowBg,
                          notice.is_error ? IM_COL32(120, 30, 34, 245) : ImGui::GetColorU32(ImGuiCol_WindowBg));
    const std::string name = fmt::format("notice {}", std::hash<std::string>{}(notice.text));
    const bool stays = notice.until == kNever;
    begin_card(name.c_str(), {room.left + px(8), bottom}, {0, 1}, stays ? 0 : ImGuiWindowFlags_NoInputs);
    text(notice.text, kText, std::min(px(460), std::max(room.width - room.left - px(40), px(100))));
    if (stays && ImGui::SmallButton("Dismiss")) editor.notices.dismiss(notice.text);
    bottom -= ImGui::GetWindowHeight() + px(6);
    ImGui::End();
    ImGui::PopStyleColor();
  }
}

}  // namespace cairn::editor
