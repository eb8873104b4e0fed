// The overlay of statistics.

#include "common/text.hpp"
#include "panels/panels.hpp"
#include "panels/theme.hpp"
#include "platform/process.hpp"

namespace cairn::editor {
namespace {

void figure(const char* name, const std::string& value) {
  text(name, kFaintText);
  ImGui::SameLine(px(100));
  text(value);
}

std::string levels_text(const LodReport& report) {
  std::map<std::string, std::uint64_t> counts;
  for (const LodReport::Group& group : report.groups)
    ++counts[group.level ? fmt::format("level {}", *group.level) : "out of view"];
  return cli::counts_text(counts);
}

}  // namespace

void draw_figures(const Editor& editor, const Display& display, const Room& room) {
  const Viewport::Figures& figures = editor.viewport.figures();
  const Streaming streaming = editor.status().world.streaming();
  ImGui::PushFont(small_font());
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, px(8, 3));
  begin_card("figures", {room.left + px(8), room.top + px(8)}, {0, 0}, ImGuiWindowFlags_NoInputs);
  figure("Device", display.device);
  figure("Frame", fmt::format("{:.1f} ms", display.frame_milliseconds));
  figure("In motion",
         fmt::format("{:.1f} ms at {} \u00d7 {}", figures.milliseconds, figures.size.width, figures.size.height));
  figure("Memory",
         cli::bytes_text(resident_bytes()) +
             (display.device_bytes > 0 ? ", and " + cli::bytes_text(display.device_bytes) + " on the GPU" : ""));
  figure("Streaming",
         fmt::format("{} queued, {} loaded", cli::count_text(streaming.queued), cli::count_text(streaming.finished)));
  figure("LOD groups", fmt::format("{} registered, {} levels assigned, {} malformed", figures.lod.groups.size(),
                                   figures.lod.assigned_levels, figures.lod.refused.size()));
  if (!figures.lod.groups.empty()) figure("", levels_text(figures.lod));
  figure("Eye", cli::cell_text(cell_at(editor.viewport.navigator.camera().eye)));
  const std::optional<Target>& target = editor.controls.target();
  figure("Pointer",
         target && target->solid ? fmt::format("{}, {:.0f} away", cli::cell_text(target->cell), target->distance) : "");
  figure("View", kDebugViewNames.at(static_cast<int>(editor.viewport.debug)));
  ImGui::End();
  ImGui::PopStyleVar();
  ImGui::PopFont();
}

}  // namespace cairn::editor
