#include "core/controls.hpp"

#include <cmath>
#include <glm/geometric.hpp>

#include "core/editor.hpp"

namespace cairn::editor {
namespace {

constexpr double kFirstHoldSeconds = 0.45;
constexpr double kHoldSeconds = 0.1;

struct Sighting {
  std::optional<Target> target;
  Snapshot ghost;
};

Result<Sighting> sight(const Status& status, const Pointer& pointer) {
  CAIRN_ASSIGN(auto target, target_of(status.world, pointer.ray, pointer.slice));
  CAIRN_ASSIGN(auto edit, status.dragging ? status.pending : edit_under(status.world, pointer, status.floating));
  if (!edit) return Sighting{target};
  const bool removes = std::holds_alternative<Remove>(*edit);
  const Color color = std::holds_alternative<Stamp>(*edit) ? Color{120, 200, 255} : color_of(pointer.ink);
  CAIRN_ASSIGN(auto ghost, preview(status.world, *edit, removes ? Color{255, 50, 40} : color, removes ? 150 : 190));
  return Sighting{target, ghost};
}

/// Returns the distance to the nearest ground, ahead or below.
Result<double> distance_of(const Snapshot& world, const Ray& ahead, std::optional<int> slice, double otherwise) {
  CAIRN_ASSIGN(auto before, distance_along(world, ahead, slice));
  CAIRN_ASSIGN(auto below, distance_along(world, {ahead.origin, {0, -1, 0}}, slice));
  return std::min(before.value_or(below.value_or(otherwise)), below.value_or(kNever));
}

}  // namespace

Controls::Controls(Editor& editor) : editor_(editor), aim_worker_(editor.setup.wake) {}

Pointer Controls::pointer_at(Point position) const {
  const Viewport& viewport = editor_.viewport;
  return {viewport.navigator.ray(position),
          viewport.navigator.pixel(),
          viewport.slice,
          editor_.brush,
          editor_.ink(),
          modifiers_.shift,
          modifiers_.alt};
}

Vec3d Controls::point_under(Point position) {
  const Ray ray = editor_.viewport.navigator.ray(position);
  const auto distance = distance_along(editor_.status().world, ray, editor_.viewport.slice).value_or(std::nullopt);
  depth_ = std::max(distance.value_or(depth_), 1.0);
  return ray.origin + depth_ * ray.direction;
}

void Controls::point(std::optional<Point> position, Point drag) {
  Navigator& navigator = editor_.viewport.navigator;
  if (flying()) {
    navigator.look(drag);
    return;
  }
  if (position == position_) return;
  position_ = position;
  aim_again();
  if (held_.contains(Button::middle)) {
    modifiers_.shift ? navigator.pan(pivot_, drag) : navigator.orbit(pivot_, drag);
  } else if (held_.contains(Button::left) && position) {
    editor_.run([pointer = pointer_at(*position)](Workbench& bench) { bench.drag(pointer); });
    next_hold_ = now_ + kFirstHoldSeconds;
  }
}

void Controls::press(Button button) {
  if (!position_ || dragging()) return;
  const Point position = *position_;
  held_.insert(button);
  aim_again();
  if (button == Button::middle) pivot_ = point_under(position);
  if (button != Button::left) return;
  editor_.run([pointer = pointer_at(position)](Workbench& bench) { bench.press(pointer); });
  next_hold_ = now_ + kFirstHoldSeconds;
}

void Controls::release(Button button) {
  if (held_.erase(button) == 0) return;
  aim_again();
  if (button == Button::left) editor_.change(&Workbench::release);
}

void Controls::release_all() {
  for (const Button button : {Button::left, Button::middle, Button::right}) release(button);
  flight_keys_.clear();
  modifiers_ = {};
}

void Controls::wheel(double steps) {
  if (flying()) {
    throttle_ = std::clamp(throttle_ * std::pow(1.25, steps), 0.05, 50.0);
  } else if (position_ && !dragging()) {
    editor_.viewport.navigator.zoom(point_under(*position_), steps);
  }
}

void Controls::set_modifiers(Modifiers held) {
  if (std::exchange(modifiers_, held) != held) aim_again();
}

void Controls::key(std::string_view name, bool down, bool repeat) {
  const std::optional<Chord> chord = Chord::of(name, modifiers_);
  if (!chord) return;
  if (const Action* flight = editor_.settings.action_of({chord->key, {}}, true)) {
    down ? std::ignore = flight_keys_.insert(flight->id) : std::ignore = flight_keys_.erase(flight->id);
    if (flying()) return;
  }
  const Action* found = down ? editor_.settings.action_of(*chord, false) : nullptr;
  if (found != nullptr && (!repeat || (found->repeats && !editor_.is_editing()))) editor_.perform(found->id);
}

void Controls::key_on_panel(std::string_view name) {
  const std::optional<Chord> chord = Chord::of(name, modifiers_);
  if (!chord || (!modifiers_.ctrl && !modifiers_.alt)) return;
  if (editor_.settings.action_of(*chord, false) == &action("quit")) editor_.perform("quit");
}

void Controls::drop(const Path& path) {
  if (editor_.brush.tool != Tool::objects) {
    editor_.files.open(path);
    return;
  }
  place(path, position_.value_or(editor_.viewport.navigator.middle()));
}

void Controls::place(const Path& model, Point where) {
  editor_.brush.tool = Tool::objects;
  editor_.change(
      [model = absolute(model), pointer = pointer_at(where)](Workbench& bench) { bench.place_object(model, pointer); });
}

void Controls::fly(double seconds) {
  const auto axis = [&](const char* more, const char* less) {
    return static_cast<int>(flight_keys_.contains(more)) - static_cast<int>(flight_keys_.contains(less));
  };
  const Vec3d way(axis("fly_right", "fly_left"), axis("fly_up", "fly_down"), axis("fly_ahead", "fly_back"));
  if (way == Vec3d(0)) return;
  constexpr double kSlowest = 12;
  const double speed = std::max(distance_, kSlowest) * throttle_ * (modifiers_.shift ? 4 : 1);
  editor_.viewport.navigator.fly(glm::normalize(way) * speed * seconds);
}

void Controls::aim() {
  Viewport& viewport = editor_.viewport;
  aim_is_stale_ = false;
  if (flying()) {
    const Ray ahead = viewport.navigator.ray(viewport.navigator.middle());
    aim_worker_.run([=, world = editor_.status().world, slice = viewport.slice,
                     last = distance_] { return distance_of(world, ahead, slice, last); },
                    [this](const Result<double>& found) { distance_ += (found.value_or(distance_) - distance_) / 4; });
  }
  if (!position_ || flying() || held_.contains(Button::middle) || editor_.files.asking()) {
    viewport.show_ghost({});
    return;
  }
  // An error in making a ghost is ignored here, and reported if the user clicks.
  aim_worker_.run([status = editor_.status(), pointer = pointer_at(*position_)] { return sight(status, pointer); },
                  [this](const Result<Sighting>& seen) {
                    target_ = seen ? seen->target : std::nullopt;
                    editor_.viewport.show_ghost(seen ? seen->ghost : Snapshot());
                  });
}

bool Controls::update(double now) {
  constexpr double kLongestStep = 0.1;
  const double seconds = std::min(now - std::exchange(now_, now), kLongestStep);
  bool changed = aim_worker_.deliver();
  if (flying()) fly(seconds);
  const Camera camera = editor_.viewport.navigator.camera();
  if (std::exchange(aimed_from_, camera) != camera) aim_again();
  if (held_.contains(Button::left) && position_ && now >= next_hold_) {
    if (!editor_.is_editing())
      editor_.run([pointer = pointer_at(*position_)](Workbench& bench) { bench.hold(pointer); });
    next_hold_ = now + kHoldSeconds;
  }
  if (aim_is_stale_ && !aim_worker_.busy()) {
    aim();
    changed = true;
  }
  return changed;
}

double Controls::due() const {
  if ((flying() && !flight_keys_.empty()) || (aim_is_stale_ && !aim_worker_.busy())) return 0;
  return held_.contains(Button::left) && position_ ? next_hold_ : kNever;
}

}  // namespace cairn::editor
