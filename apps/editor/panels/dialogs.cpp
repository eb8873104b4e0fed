#include <imgui.h>
#include <imgui_stdlib.h>

#include "panels/panels.hpp"
#include "panels/theme.hpp"

namespace cairn::editor {
namespace {

void draw_question(Editor& editor, const Question& question) {
  if (!begin_dialog(question.title.c_str())) return;
  text(question.text, kText, std::min(px(520), ImGui::GetIO().DisplaySize.x - px(40)));
  std::vector<std::string> labels;
  labels.reserve(question.answers.size());
  for (const Question::Answer& answer : question.answers) labels.push_back(answer.label);
  if (const auto chosen = end_dialog(labels)) editor.files.answer(*chosen);
}

void draw_new_world(Editor& editor, NewWorld& wanted) {
  if (!begin_dialog("New world")) return;
  constexpr std::array kKinds{"Mountains and sea", "The same, endless", "Flat ground", "Empty"};
  for (int kind = 0; kind < std::ssize(kKinds); ++kind) {
    if (kind > 0) ImGui::SameLine(0, px(16));
    if (ImGui::RadioButton(kKinds.at(kind), kind == static_cast<int>(wanted.kind)))
      wanted.kind = static_cast<NewWorld::Kind>(kind);
  }
  ImGui::PushItemWidth(px(420));
  ImGui::BeginDisabled(wanted.kind == NewWorld::Kind::empty || wanted.kind == NewWorld::Kind::endless);
  ImGui::SliderInt("Voxels across", &wanted.size, 32, 16384, "%d",
                   ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_AlwaysClamp);
  ImGui::EndDisabled();
  ImGui::BeginDisabled(wanted.kind > NewWorld::Kind::endless);
  ImGui::InputInt("Seed", &wanted.seed);
  ImGui::EndDisabled();
  if (std::string path = wanted.path.string(); ImGui::InputText("File", &path)) wanted.path = path;
  ImGui::PopItemWidth();
  const auto chosen = end_dialog({"Create", "Cancel"});
  if (chosen == 0) editor.files.create(wanted);
  if (chosen) editor.files.new_world.reset();
}

}  // namespace

bool begin_dialog(const char* title) {
  const ImVec2 size = ImGui::GetIO().DisplaySize;
  ImGui::GetBackgroundDrawList()->AddRectFilled({0, 0}, size, IM_COL32(0, 0, 0, 110));
  if (!ImGui::IsPopupOpen(title)) ImGui::OpenPopup(title);
  ImGui::SetNextWindowPos({size.x / 2, size.y * 0.45f}, ImGuiCond_Always, {0.5f, 0.5f});
  constexpr ImGuiWindowFlags kFixed =
      ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_AlwaysAutoResize;
  if (!ImGui::BeginPopupModal(title, nullptr, kFixed)) return false;
  heading(title);
  return true;
}

std::optional<std::size_t> end_dialog(const std::vector<std::string>& answers, bool accepted) {
  const auto pressed = [](ImGuiKey key) { return ImGui::IsKeyPressed(ImGui::GetKeyIndex(key), false); };
  std::optional<std::size_t> chosen;
  if (accepted || pressed(ImGuiKey_Enter) || pressed(ImGuiKey_KeyPadEnter)) chosen = 0;
  if (pressed(ImGuiKey_Escape)) chosen = answers.size() - 1;
  ImGui::Spacing();
  for (std::size_t number = 0; number < answers.size(); ++number) {
    if (number > 0) ImGui::SameLine();
    ImGui::PushStyleColor(ImGuiCol_Button, number == 0 ? kAccent : ImGui::GetColorU32(ImGuiCol_Button));
    if (ImGui::Button(answers[number].c_str(), {ImGui::CalcTextSize(answers[number].c_str()).x + px(32), 0}))
      chosen = number;
    ImGui::PopStyleColor();
  }
  if (chosen) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
  return chosen;
}

void draw_dialogs(Editor& editor) {
  if (editor.files.question) {
    draw_question(editor, *editor.files.question);
  } else if (editor.files.new_world) {
    draw_new_world(editor, *editor.files.new_world);
  }
}

}  // namespace cairn::editor
