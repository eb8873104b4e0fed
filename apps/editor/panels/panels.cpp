#include "panels/panels.hpp"

#include "panels/theme.hpp"

namespace cairn::editor {

void Panels::draw_side(Editor& editor, Room& room) {
  constexpr std::array kTitles{"", "Model", "Palette", "Go to", "Light"};
  const Shown::Side side = editor.shown.side;
  if (side == Shown::Side::none) return;
  const char* const title = kTitles.at(static_cast<int>(side));
  ImGui::SetNextWindowSizeConstraints({0, 0}, {FLT_MAX, std::max(room.bottom - room.top - px(12), px(60))});
  begin_card(fmt::format("{} panel", title).c_str(), {px(8), room.top + px(8)}, {0, 0});
  bool is_open = true;
  heading(title, &is_open);
  if (side == Shown::Side::model) draw_model_panel(editor);
  if (side == Shown::Side::palette) draw_palette_panel(editor);
  if (side == Shown::Side::places) places_.draw(editor);
  if (side == Shown::Side::light) draw_light_panel(editor);
  room.left = px(8) + ImGui::GetWindowWidth();
  ImGui::End();
  if (!is_open) editor.shown.side = Shown::Side::none;
}

void Panels::draw(Editor& editor, const Display& display) {
  const ImVec2 size = ImGui::GetIO().DisplaySize;
  draw_outlines(editor);
  Room room{draw_menu(editor), size.y - draw_bar(editor), size.x};
  draw_alarm(editor, room);
  const std::optional<Shown::Field> asked_for = editor.shown.focus;
  draw_side(editor, room);
  inspector_.draw(editor, room);
  if (editor.shown.inks) inks_.draw(editor, room);
  // A field that is no longer shown cannot take the caret.
  if (asked_for) editor.shown.focus.reset();
  if (editor.shown.figures) draw_figures(editor, display, room);
  draw_messages(editor, room);
  if (editor.shown.help) draw_help(editor, room);
  draw_dialogs(editor);
  browser_.draw(editor);
}

}  // namespace cairn::editor
