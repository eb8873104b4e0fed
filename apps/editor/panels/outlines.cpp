// Draws lines over the view.

#include <glm/common.hpp>

#include "panels/panels.hpp"
#include "panels/theme.hpp"

namespace cairn::editor {
namespace {

void draw_line(const Navigator& navigator, Vec3d from, Vec3d to, ImU32 color) {
  from = navigator.in_view(from);
  to = navigator.in_view(to);
  // Clip to a frustum a little wider than the view, which also removes all that is behind the eye.
  const Point slope = navigator.middle() * navigator.pixel() * 1.1;
  for (const Vec3d inward :
       {Vec3d(1, 0, slope.x), Vec3d(-1, 0, slope.x), Vec3d(0, 1, slope.y), Vec3d(0, -1, slope.y)}) {
    const double a = glm::dot(from, inward);
    const double b = glm::dot(to, inward);
    if (a <= 0 && b <= 0) return;
    if (a < 0 || b < 0) (a < 0 ? from : to) = glm::mix(from, to, a / (a - b));
  }
  if (from.z <= 0 || to.z <= 0) return;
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

}  // namespace

void draw_outlines(const Editor& editor) {
  const Navigator& navigator = editor.viewport.navigator;
  const Status& status = editor.status();
  if (status.selection) draw_box(navigator, status.selection->min, Vec3d(status.selection->max) + 1.0, kKeyText);
  if (status.object) {
    const ObjectInfo& object = editor.viewport.objects().at(*status.object);
    draw_box(navigator, object.low, object.high, kKeyText);
  }
  if (status.input.empty() || !bounds_of(status.world).empty()) return;
  // An empty world has a floor to start on.
  constexpr int kReach = 64;
  for (int at = -kReach; at <= kReach; at += 8) {
    draw_line(navigator, {at, 0, -kReach}, {at, 0, kReach}, IM_COL32(255, 255, 255, 120));
    draw_line(navigator, {-kReach, 0, at}, {kReach, 0, at}, IM_COL32(255, 255, 255, 120));
  }
}

}  // namespace cairn::editor
