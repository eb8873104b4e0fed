#include "core/views.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "cairn/framing.hpp"
#include "cairn/minecraft_info.hpp"
#include "core/editor.hpp"
#include "work/places.hpp"

namespace cairn::editor {
namespace {

/// Returns a scene that has only the corners of a box.
Result<Scene> scene_around(const Box& box) {
  World corners;
  std::vector<CellValue> cells;
  cells.reserve(8);
  for (int corner = 0; corner < 8; ++corner) {
    const glm::bvec3 side((corner & 1) != 0, (corner & 2) != 0, (corner & 4) != 0);
    cells.push_back({glm::mix(box.min, box.max, side), Substance::colored({})});
  }
  CAIRN_TRY(corners.write(cells));
  return Scene(corners.snapshot());
}

/// Returns what F frames if that is not simply the scene. A small thing gets some room around it, clear of the bar.
std::optional<Box> framed_box(const Editor& editor) {
  const Status& status = editor.status();
  Box box = status.selection.value_or(bounds_of(status.world));
  if (!status.selection &&
      (editor.viewport.scene().object_count() > 0 || !editor.session.has_grid || !is_model(status.world)))
    return std::nullopt;
  const int floor = editor.session.floor;
  if (box.empty()) box = {{-8, floor, -8}, {7, floor + 13, 7}};
  const Vec3d size = size_of(box);
  const double room = std::max({size.x / 8, size.y / 8, size.z / 8, 3.0});
  return Box{cell_at(Vec3d(box.min) - room), cell_at(Vec3d(box.max) + room)};
}

}  // namespace

std::optional<Vec3d> surface_at(const Editor& editor, Point pixel) {
  const Ray ray = editor.viewport.navigator.ray(pixel);
  const auto distance = distance_along(editor.status().world, ray, editor.viewport.slice).value_or(std::nullopt);
  return distance ? std::optional(ray.origin + *distance * ray.direction) : std::nullopt;
}

Vec3d centre_of_view(const Editor& editor) {
  const Navigator& navigator = editor.viewport.navigator;
  const Snapshot& world = editor.status().world;
  const double depth = navigator.in_view(middle_of(bounds_of(world))).z;
  const Vec3d level = navigator.eye() + navigator.ahead() * (depth > 1 && !world.is_endless() ? depth : 64);
  return is_model(world) && depth > 1 ? level : surface_at(editor, navigator.middle()).value_or(level);
}

void frame_world(Editor& editor) {
  Viewport& viewport = editor.viewport;
  Camera camera = viewport.navigator.camera();
  const std::optional<Box> box = framed_box(editor);
  if (!viewport.navigator.is_parallel()) {
    // From the side, a landscape is a line, and its rim fills the middle of the view.
    const Vec3d size = size_of(box.value_or(bounds_of(editor.status().world)));
    const double slope = 4 * size.y < std::min(size.x, size.z) ? 1.2 : 0.6;
    const Vec3d way = camera.target - camera.eye;
    camera.target.y = camera.eye.y + std::min(way.y, -slope * std::hypot(way.x, way.z));
  }
  const auto framed = (box ? scene_around(*box) : Result<Scene>(viewport.scene())).and_then([&](const Scene& scene) {
    return frame_all(camera, scene, viewport.navigator.size, box ? std::nullopt : viewport.slice);
  });
  framed ? viewport.navigator.set(*framed) : editor.notices.error(framed.error().message);
}

void show_stored_view(Editor& editor) {
  const auto view = stored_view(editor.status().world);
  if (!view) {
    editor.notices.error(view.error().message);
  } else if (const std::optional<Camera>& camera = *view) {
    editor.viewport.navigator.set(*camera);
    editor.viewport.slice.reset();
  } else {
    editor.notices.remark("This world stores no camera and no spawn");
  }
}

void show_first_view(Editor& editor) {
  std::optional<Camera> camera = stored_view(editor.status().world).value_or(std::nullopt);
  if (!camera) camera = default_viewpoint(editor.viewport.scene()).value_or(std::nullopt);
  const Camera overview = named_camera(NamedView::overview);
  editor.viewport.navigator.set(camera.value_or(Camera{.eye = 100.0 * overview.eye, .target = overview.target}));
  if (!camera) frame_world(editor);
}

void look_from(Editor& editor, Face side) {
  const Snapshot& world = editor.status().world;
  const Box bounds = bounds_of(world);
  const bool has_middle = is_model(world) && !bounds.empty();
  editor.viewport.navigator.look_from(side, has_middle ? middle_of(bounds) : centre_of_view(editor));
  keep_view_clear(editor);
}

bool looks_from(const Editor& editor, Face side) {
  const Navigator& navigator = editor.viewport.navigator;
  return navigator.is_parallel() && glm::dot(navigator.ahead(), Vec3d(normal(side))) < -1 + 1e-9;
}

void toggle_projection(Editor& editor) {
  Navigator& navigator = editor.viewport.navigator;
  navigator.set_parallel(!navigator.is_parallel(), centre_of_view(editor));
  keep_view_clear(editor);
}

void keep_view_clear(Editor& editor) {
  constexpr double kLeastDip = 0.3;
  constexpr double kClearance = 32;
  Navigator& navigator = editor.viewport.navigator;
  if (!navigator.is_parallel()) return;
  const Snapshot& world = editor.status().world;
  const Box bounds = bounds_of(world);
  const Vec3d ahead = navigator.ahead();
  double clear = kNever;
  if (is_model(world)) {
    clear = navigator.in_view(middle_of(bounds)).z - glm::length(size_of(bounds)) / 2;
  } else if (ahead.y < -kLeastDip) {
    const Vec3d lowest = navigator.ray({0, navigator.size.height}).origin;
    clear = (bounds.max.y + 1.0 - lowest.y) / ahead.y;
  } else if (world.is_endless()) {
    navigator.look({});
    editor.notices.remark("An orthographic view of an endless world must look down");
  }
  if (clear < kClearance) navigator.back_away(2 * kClearance - clear);
}

void go_to(Editor& editor, Vec3i cell) {
  const Result<Vantage> vantage = vantage_of(editor.status().world, cell, editor.viewport.navigator.camera());
  if (!vantage) {
    editor.notices.error(vantage.error().message);
    return;
  }
  editor.viewport.navigator.set(vantage->camera);
  editor.viewport.slice = vantage->slice;
  editor.marked = cell;
}

}  // namespace cairn::editor
