#include "panels/panels.hpp"

#include "panels/theme.hpp"

namespace cairn::editor {

void Panels::draw(Editor& editor, const Display& display) {
  const ImVec2 size = ImGui::GetIO().DisplaySize;
  draw_outlines(editor);
  Room room{draw_menu(editor), size.y - draw_bar(editor), size.x};
  draw_alarm(editor, room);
  inspector_.draw(editor, room);
  if (editor.shown.inks) inks_.draw(editor, room);
  if (editor.shown.figures) draw_figures(editor, display, room);
  draw_messages(editor, room);
  if (editor.shown.help) draw_help(editor, room);
  draw_dialogs(editor);
  browser_.draw(editor);
}

}  // namespace cairn::editor
