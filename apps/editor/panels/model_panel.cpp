// The modelling tools that the bar has no room for, the mirrors, and the views along the axes.

#include <cmath>
#include <glm/common.hpp>

#include "core/views.hpp"
#include "panels/panels.hpp"
#include "panels/theme.hpp"
#include "panels/tiles.hpp"

namespace cairn::editor {
namespace {

void draw_more_brushes(Editor& editor) {
  constexpr float kThird = (kSideWidth - 2 * kTileGap) / 3;
  Brush& brush = editor.brush;
  tile(editor, "corners", brush.sculpts() && brush.shape == BrushShape::corners, "Box by corners", kThird);
  tile(editor, "face", brush.sculpts() && brush.shape == BrushShape::face, "Face", kThird);
  tile(editor, "smooth", brush.tool == Tool::smooth, "Smooth", kThird);
  ImGui::NewLine();
  ImGui::Checkbox("A face runs across colours", &brush.crosses_colors);
  ImGui::Checkbox("A pulled face keeps its colours", &brush.repeats_colors);
}

void draw_select_modes(Editor& editor) {
  constexpr std::array<std::pair<const char*, const char*>, 4> kModes{
      {{"select", "Box"}, {"select_connected", "Connected"}, {"select_color", "Colour"}, {"select_patch", "Patch"}}};
  section("Select");
  for (std::size_t mode = 0; mode < kModes.size(); ++mode) {
    const bool is_on = editor.brush.tool == Tool::select && editor.brush.selects == static_cast<SelectMode>(mode);
    tile(editor, kModes.at(mode).first, is_on, kModes.at(mode).second, (kSideWidth - 3 * kTileGap) / 4 - 1);
  }
  ImGui::NewLine();
}

void draw_mirrors(Editor& editor) {
  constexpr std::array kIds{"mirror_x", "mirror_y", "mirror_z"};
  Symmetry& symmetry = editor.session.symmetry;
  section("Mirror");
  for (int axis = 0; axis < 3; ++axis) {
    if (axis > 0) ImGui::SameLine(0, px(4));
    action_button(editor, kIds.at(axis), px((kSideWidth - 8) / 3), std::array{"X", "Y", "Z"}.at(axis),
                  symmetry.axes[axis]);
  }
  field_label("Through", px(kSideWidth));
  if (ImGui::DragScalarN("##centre", ImGuiDataType_Double, &symmetry.centre.x, 3, 0.5f, nullptr, nullptr, "%.1f"))
    symmetry.centre = glm::round(2.0 * glm::clamp(symmetry.centre, -0x1p31, 0x1p31)) / 2.0;
}

void draw_axis_views(Editor& editor) {
  section("View");
  for (const bool is_first : {true, false}) {
    const std::array sides = is_first ? std::array{Face::positive_z, Face::positive_x, Face::positive_y}
                                      : std::array{Face::negative_z, Face::negative_x, Face::negative_y};
    const auto lit = static_cast<int>(std::ranges::find_if(sides, [&](Face side) { return looks_from(editor, side); }) -
                                      sides.begin());
    const auto pressed = is_first ? choice_row({"Front", "Right", "Top"}, lit, px(kSideWidth))
                                  : choice_row({"Back", "Left", "Bottom"}, lit, px(kSideWidth));
    if (pressed) look_from(editor, sides.at(*pressed));
  }
  action_button(editor, "orthographic", px(kSideWidth * 0.58f - 2), nullptr, editor.viewport.navigator.is_parallel());
  ImGui::SameLine(0, px(4));
  action_button(editor, "grid", px(kSideWidth * 0.42f - 2), nullptr, editor.session.has_grid);
}

}  // namespace

void draw_model_panel(Editor& editor) {
  draw_more_brushes(editor);
  draw_select_modes(editor);
  draw_mirrors(editor);
  draw_axis_views(editor);
}

}  // namespace cairn::editor
