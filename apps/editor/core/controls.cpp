#include "core/controls.hpp"

#include <cmath>
#include <glm/geometric.hpp>

#include "core/editor.hpp"
#include "core/views.hpp"
#include "work/ghost.hpp"

namespace cairn::editor {
namespace {

constexpr double kFirstHoldSeconds = 0.45;
constexpr double kHoldSeconds = 0.1;

/// How many pixels of a drag one step of the wheel stands for.
constexpr double kPixelsPerStep = 24;

/// Returns the distance to the nearest ground, ahead or below.
Result<double> distance_of(const Snapshot& world, const Ray& ahead, std::optional<int> slice, double otherwise) {
  CAIRN_ASSIGN(auto before, distance_along(world, ahead, slice));
  CAIRN_ASSIGN(auto below, distance_along(world, {ahead.origin, {0, -1, 0}}, slice));
  return std::min(before.value_or(below.value_or(otherwise)), below.value_or(kNever));
}

}  // namespace

Controls::Controls(Editor& editor) : editor_(editor), aim_worker_(editor.setup.wake) {}

Pointer Controls::pointer_at(Point position) const {
  const Navigator& navigator = editor_.viewport.navigator;
  return {.ray = navigator.ray(position),
          .ahead = navigator.ahead(),
          .up = navigator.up(),
          .is_parallel = navigator.is_parallel(),
          .pixel = navigator.pixel(),
          .slice = editor_.viewport.slice,
          .floor = editor_.session.floor,
          .symmetry = editor_.session.symmetry,
          .brush = editor_.brush,
          .ink = editor_.ink(),
          .shift = modifiers_.shift && !walking()};
}

Vec3d Controls::point_under(Point position, MouseUse use) {
  const Navigator& navigator = editor_.viewport.navigator;
  const Snapshot& world = editor_.status().world;
  const Ray ray = navigator.ray(position);
  std::optional<double> distance = distance_along(world, ray, editor_.viewport.slice).value_or(std::nullopt);
  if (!distance && is_model(world)) {
    const Vec3d middle = middle_of(bounds_of(world));
    if (use == MouseUse::orbit && navigator.in_view(middle).z > 0) return middle;
    depth_ = glm::dot(middle - ray.origin, ray.direction);
  }
  // Zooming stops at the floor as it does at a voxel.
  const double to_floor = (editor_.session.floor - ray.origin.y) / ray.direction.y;
  if (!distance && ray.direction.y < 0 && to_floor > 0) distance = std::min(to_floor, std::max(2 * depth_, 8.0));
  if (distance) depth_ = *distance;
  return ray.origin + std::max(depth_, distance ? 1e-3 : 4.0) * ray.direction;
}

void Controls::move_camera(MouseUse use, Point drag) {
  Navigator& navigator = editor_.viewport.navigator;
  if (use == MouseUse::orbit) navigator.orbit(pivot_, drag);
  if (use == MouseUse::pan) navigator.pan(pivot_, drag);
  if (use == MouseUse::zoom) navigator.zoom(pivot_, -drag.y / kPixelsPerStep);
}

void Controls::point(std::optional<Point> position, Point drag) {
  Navigator& navigator = editor_.viewport.navigator;
  if (steering()) {
    navigator.look(drag);
    if (!walking() || (drag == Point(0) && position_ == navigator.middle())) return;
    position = navigator.middle();
  } else if (position == position_) {
    return;
  }
  position_ = position;
  scrolled_until_ = -1;
  aim_again();
  if (!position) return;
  if (held_ && held_->may_pick) {
    constexpr double kClickPixels = 4;
    if (glm::distance(*position, held_->start) <= kClickPixels) return;
    held_->may_pick = false;
    drag = *position - held_->start;
  }
  if (held_ && !is_held(MouseUse::tool)) {
    move_camera(held_->use, drag);
  } else if (held_ || editor_.status().dragging) {
    editor_.run([pointer = pointer_at(*position)](Workbench& bench) { bench.drag(pointer); });
    next_hold_ = now_ + kFirstHoldSeconds;
  }
}

void Controls::press(Button button) {
  const MouseBindings& mouse = editor_.settings.mouse;
  std::optional<MouseUse> use = mouse.use_of({button, modifiers_});
  if (!position_ || held_ || !use) return;
  const Point position = *position_;
  const bool picks = mouse.picks({button, modifiers_});
  if (walking() && use != MouseUse::tool) {
    if (!picks) return;
    use = MouseUse::pick;
  }
  // Only the first frame of an animation can be edited, so the click goes back to that.
  if (use == MouseUse::tool && (editor_.player.stop() || !is_within_reach())) return;
  held_ = {button, *use, position, picks};
  aim_again();
  if (use >= MouseUse::orbit) pivot_ = point_under(position, *use);
  if (use != MouseUse::tool) return;
  editor_.run([pointer = pointer_at(position)](Workbench& bench) { bench.press(pointer); });
  next_hold_ = now_ + kFirstHoldSeconds;
}

void Controls::release(Button button) {
  if (!held_ || held_->button != button) return;
  const Held was = *held_;
  held_.reset();
  aim_again();
  if (was.use == MouseUse::tool) editor_.change(&Workbench::release);
  if (was.may_pick) editor_.run([pointer = pointer_at(was.start)](Workbench& bench) { bench.pick_ink(pointer); });
}

void Controls::release_all() {
  if (held_) {
    held_->may_pick = false;
    release(held_->button);
  }
  walker_.reset();
  flight_keys_.clear();
  modifiers_ = {};
}

void Controls::wheel(double steps, double sideways) {
  constexpr double kRunSeconds = 0.4;
  const std::optional<MouseUse> use = editor_.settings.mouse.use_of({Button::wheel, modifiers_});
  if (walking()) {
    if (steps != 0) editor_.slot = (editor_.slot + (steps > 0 ? kSlots - 1 : 1)) % kSlots;
    aim_again();
  } else if (flying()) {
    throttle_ = std::clamp(throttle_ * std::pow(1.25, steps), 0.05, 50.0);
  } else if (position_ && !dragging() && use) {
    if (use != MouseUse::orbit || now_ > scrolled_until_) pivot_ = point_under(*position_, *use);
    scrolled_until_ = use == MouseUse::orbit ? now_ + kRunSeconds : -1;
    move_camera(*use, kPixelsPerStep * (use == MouseUse::zoom ? Point(0, -steps) : Point(-sideways, steps)));
  }
}

void Controls::set_modifiers(Modifiers held) {
  const Modifiers before = std::exchange(modifiers_, held);
  if (before == held) return;
  aim_again();
  // Shift holds a line to an axis as soon as it is pressed.
  if (held.shift && !before.shift && is_held(MouseUse::tool) && position_)
    editor_.run([pointer = pointer_at(*position_)](Workbench& bench) { bench.drag(pointer); });
}

void Controls::key(std::string_view name, bool down, bool repeat) {
  const std::optional<Chord> chord = Chord::of(name, modifiers_);
  if (!chord) return;
  if (const Action* flight = editor_.settings.action_of({chord->key, {}}, true)) {
    const bool steers = !modifiers_.ctrl || flying();
    if (down && steers) {
      flight_keys_.insert(flight->id);
    } else {
      flight_keys_.erase(flight->id);
    }
    if (steering() && steers) return;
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

Vec3d Controls::steered_way() const {
  const auto axis = [&](const char* more, const char* less) {
    return static_cast<int>(flight_keys_.contains(more)) - static_cast<int>(flight_keys_.contains(less));
  };
  return {axis("fly_right", "fly_left"), axis("fly_up", "fly_down"), axis("fly_ahead", "fly_back")};
}

void Controls::fly(double seconds) {
  const Vec3d way = steered_way();
  if (way == Vec3d(0)) return;
  constexpr double kSlowest = 12;
  const double speed = std::max(distance_, kSlowest) * throttle_ * (modifiers_.shift ? 4 : 1);
  editor_.viewport.navigator.fly(glm::normalize(way) * speed * seconds);
}

void Controls::toggle_walking() {
  if (held_) release(held_->button);
  if (std::exchange(walker_, std::nullopt)) return;
  const Session& session = editor_.session;
  Walker walker(editor_.viewport.scene(), session.walker_height,
                session.has_grid ? std::optional(session.floor) : std::nullopt);
  Navigator& navigator = editor_.viewport.navigator;
  const Navigator before = navigator;
  if (const auto landed = walker.land(navigator, surface_at(editor_, navigator.middle())); !landed) {
    navigator = before;
    editor_.notices.remark(landed.error().message);
    return;
  }
  walker_ = std::move(walker);
  editor_.viewport.slice.reset();
  position_ = navigator.middle();
}

void Controls::note_change() {
  if (walker_) walker_->take(editor_.viewport.scene());
}

void Controls::walk(double seconds) {
  Navigator& navigator = editor_.viewport.navigator;
  if (walker_ && (walker_->is_parted_from(navigator) || navigator.is_parallel() || editor_.files.asking() ||
                  editor_.shown.focus)) {
    walker_.reset();
  }
  if (!walker_ || (walker_->is_at_rest() && flight_keys_.empty())) return;
  const Vec3d way = steered_way();
  const auto moved =
      walker_->advance(navigator, {{way.x, way.z}, flight_keys_.contains("jump"), modifiers_.shift}, seconds);
  if (moved) return;
  editor_.notices.error(moved.error().message);
  walker_.reset();
}

bool Controls::is_within_reach() const {
  constexpr double kHeights = 4;
  return !walking() || (target_ && target_->distance <= kHeights * editor_.session.walker_height);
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
  if (!position_ || (held_ && !is_held(MouseUse::tool)) || editor_.files.asking() || editor_.player.frame()) {
    viewport.show_ghost({});
    return;
  }
  Pointer pointer = pointer_at(*position_);
  // There is a target but no ghost for a walker, whose view it would fill, or if the next click would be no edit.
  const MouseBindings& mouse = editor_.settings.mouse;
  const std::vector<MouseChord> tool = mouse.chords_of(MouseUse::tool);
  const bool is_other_use =
      !tool.empty() && modifiers_ != Modifiers{} && mouse.use_of({tool[0].button, modifiers_}) != MouseUse::tool;
  if (walking() || is_other_use) pointer.brush.tool = Tool::select;
  // An error in making a ghost is ignored here, and reported if the user clicks.
  aim_worker_.run([status = editor_.status(), pointer] { return sight(status, pointer); },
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
  walk(seconds);
  keep_view_clear(editor_);
  const Camera camera = editor_.viewport.navigator.camera();
  if (std::exchange(aimed_from_, camera) != camera) aim_again();
  if (is_held(MouseUse::tool) && position_ && now >= next_hold_) {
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
  if ((steering() && !flight_keys_.empty()) || (walker_ && !walker_->is_at_rest())) return 0;
  if (aim_is_stale_ && !aim_worker_.busy()) return 0;
  return is_held(MouseUse::tool) && position_ ? next_hold_ : kNever;
}

}  // namespace cairn::editor
