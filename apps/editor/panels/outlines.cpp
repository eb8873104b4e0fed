// Draws lines over the view.

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "panels/panels.hpp"
#include "panels/theme.hpp"

namespace cairn::editor {
namespace {

void draw_line(const Navigator& navigator, Vec3d from, Vec3d to, ImU32 color) {
  from = navigator.in_view(from);
  to = navigator.in_view(to);
  // Clip to a frustum a little wider than the view, which also removes all that is behind the eye.
  for (const Point outward : {Point(1, 0), Point(-1, 0), Point(0, 1), Point(0, -1)}) {
    const double edge = 1.1 * std::abs(glm::dot(navigator.middle(), outward));
    const auto inside = [&](Vec3d seen) { return edge * navigator.pixel_at(seen.z) - glm::dot(Point(seen), outward); };
    const double a = inside(from);
    const double b = inside(to);
    if (a <= 0 && b <= 0) return;
    if (a < 0 || b < 0) (a < 0 ? from : to) = glm::mix(from, to, a / (a - b));
  }
  if (!navigator.is_parallel() && (from.z <= 0 || to.z <= 0)) return;
  const glm::vec2 a = navigator.to_pixels(from);
  const glm::vec2 b = navigator.to_pixels(to);
  ImDrawList& list = *ImGui::GetBackgroundDrawList();
  list.AddLine({a.x, a.y}, {b.x, b.y}, IM_COL32(0, 0, 0, 90), px(7) / 2);
  list.AddLine({a.x, a.y}, {b.x, b.y}, color, px(3) / 2);
}

void draw_box(const Navigator& navigator, Vec3d low, Vec3d high, ImU32 color) {
  for (int corner = 0; corner < 8; ++corner) {
    const Vec3d from = glm::mix(low, high, glm::bvec3((corner & 1) != 0, (corner & 2) != 0, (corner & 4) != 0));
    for (int axis = 0; axis < 3; ++axis) {
      Vec3d to = from;
      to[axis] = high[axis];
      if (to != from) draw_line(navigator, from, to, color);
    }
  }
}

void draw_cells(const Navigator& navigator, const Box& cells, ImU32 color) {
  if (!cells.empty()) draw_box(navigator, cells.min, Vec3d(cells.max) + 1.0, color);
}

/// Each mirror is a frame around the model, or around its centre in a large world.
void draw_mirror_planes(const Editor& editor) {
  constexpr std::array kAxisColors{IM_COL32(255, 110, 100, 200), IM_COL32(120, 220, 110, 200),
                                   IM_COL32(110, 170, 255, 200)};
  const Symmetry& symmetry = editor.session.symmetry;
  const Snapshot& world = editor.status().world;
  Box around = box_around(cell_at(symmetry.centre), 12);
  if (is_model(world)) {
    around.min.y = editor.session.floor + 2;
    around = around.joined(bounds_of(world));
  }
  for (int axis = 0; axis < 3; ++axis) {
    Vec3d low = Vec3d(around.min) - 2.0;
    Vec3d high = Vec3d(around.max) + 3.0;
    low[axis] = high[axis] = symmetry.centre[axis];
    if (symmetry.axes[axis]) draw_box(editor.viewport.navigator, low, high, kAxisColors.at(axis));
  }
}

void draw_crosshair(Point middle) {
  ImDrawList& list = *ImGui::GetBackgroundDrawList();
  const ImVec2 at(static_cast<float>(middle.x), static_cast<float>(middle.y));
  list.AddCircleFilled(at, px(4), IM_COL32(0, 0, 0, 110));
  list.AddCircleFilled(at, px(2), IM_COL32_WHITE);
}

}  // namespace

void draw_outlines(const Editor& editor) {
  const Navigator& navigator = editor.viewport.navigator;
  const Status& status = editor.status();
  if (status.selection) draw_cells(navigator, *status.selection, kKeyText);
  if (status.object) {
    const ObjectInfo& object = editor.viewport.objects().at(*status.object);
    draw_box(navigator, object.low, object.high, kKeyText);
  }
  if (editor.marked) draw_cells(navigator, {*editor.marked, *editor.marked}, IM_COL32(120, 255, 200, 255));
  if (editor.brush.sculpts() && !editor.viewport.is_traced()) draw_mirror_planes(editor);
  // The path tracer shows no ghost, and the ghost of a block could be taken for a real one.
  const Snapshot& ghost = editor.viewport.ghost();
  if (editor.viewport.is_traced() || !ghost.materials().empty() || !status.measure.empty())
    draw_cells(navigator, bounds_of(ghost), IM_COL32(255, 255, 255, 200));
  if (!editor.controls.walking()) return;
  const std::optional<Target>& target = editor.controls.target();
  if (target && editor.controls.is_within_reach()) {
    const Vec3d low = target->cell + glm::max(target->normal, 0);
    draw_box(navigator, low, low + Vec3d(1 - glm::abs(target->normal)), IM_COL32(255, 255, 255, 110));
  }
  draw_crosshair(navigator.middle());
}

}  // namespace cairn::editor
