// Fields for text that is typed over.

#include <imgui.h>
#include <imgui_stdlib.h>

#include "panels/panels.hpp"

namespace cairn::editor {

bool selecting_field(const char* id, const char* hint, std::string& words, bool& selects_all, int flags) {
  // ImGui would put the caret back where it was the last time that the field had it.
  const auto select = [](ImGuiInputTextCallbackData* field) {
    if (std::exchange(*static_cast<bool*>(field->UserData), false)) {
      field->SelectAll();
      field->CursorPos = field->BufTextLen;
    }
    return 0;
  };
  return ImGui::InputTextWithHint(id, hint, &words, flags | ImGuiInputTextFlags_CallbackAlways, select, &selects_all);
}

bool text_field(Editor& editor, Shown::Field field, const char* hint, std::string& words) {
  ImGui::PushID(static_cast<int>(field));
  // The field gets the caret a frame after it asks, so the wish is kept with the window.
  const ImGuiID wish = ImGui::GetID("selects all");
  bool selects_all = ImGui::GetStateStorage()->GetBool(wish) || editor.shown.focus == field;
  if (editor.shown.focus == field) ImGui::SetKeyboardFocusHere();
  const bool entered = selecting_field("##field", hint, words, selects_all, ImGuiInputTextFlags_EnterReturnsTrue);
  ImGui::GetStateStorage()->SetBool(wish, selects_all);
  ImGui::PopID();
  return entered;
}

}  // namespace cairn::editor
