// The gesture of a brush that is dragged over the surface.

#include <glm/geometric.hpp>
#include <set>

#include "cairn/building.hpp"
#include "work/gesture.hpp"
#include "work/saved_world.hpp"

namespace cairn::editor {
namespace {

double gap_between(const Target& a, const Target& b) { return glm::distance(Vec3d(a.cell), Vec3d(b.cell)); }

Target moved_to(Target target, Vec3i cell) {
  target.point += Vec3d(cell) - Vec3d(target.cell);
  target.cell = cell;
  return target;
}

/// Follows the surface as it was at the press, so that it never lands on its own output.
class Stroke : public Gesture {
 public:
  explicit Stroke(SavedWorld& world) : world_(world), ground_(world.snapshot()) {}

  Result<void> drag(const Pointer& pointer) override {
    if (!seen_) return visit(pointer, nullptr);
    if (pointer.places_one_block() && has_two_halves(*pointer.block())) return {};
    if (pointer.shift && pointer.brush.sweeps() && touched_) return follow_axis(pointer, *touched_);
    rail_.reset();
    return follow(Sight(*seen_), pointer);
  }

  /// Holding the remove brush digs on into what it has exposed, and holding the smoothing brush goes on smoothing.
  Result<void> hold(const Pointer& pointer) override {
    const bool goes_on = pointer.brush.tool == Tool::remove || pointer.brush.tool == Tool::smooth;
    if (!goes_on || !pointer.brush.sweeps() || rail_) return {};
    CAIRN_TRY(release());
    ground_ = world_.snapshot();
    touched_.reset();
    return visit(pointer, nullptr);
  }

  Result<void> release() override {
    return seen_ && seen_->target && touched_ ? touch(seen_->pointer, *seen_->target) : Result<void>();
  }

 private:
  struct Sight {
    Pointer pointer;
    std::optional<Target> target;
  };

  /// The line that Shift holds the stroke to.
  struct Rail {
    Target start;
    int axis = 0;
  };

  static double spacing(const Brush& brush) { return std::max(1.0, brush.size / 4.0); }

  /// The axis is chosen once the pointer has gone far enough to tell, and then stays.
  Result<void> follow_axis(const Pointer& pointer, Target last) {
    if (!rail_) {
      constexpr double kLeastPixels = 8;
      const Vec3d aside = glm::cross(last.point - pointer.ray.origin, pointer.ray.direction);
      if (glm::length(aside) < std::max(0.7, kLeastPixels * pointer.pixel_at(last.distance))) return {};
      rail_ = {last, axis_toward(pointer, last.point, last.normal)};
    }
    const Target target = held_to_axis(pointer, rail_->start, rail_->axis);
    if (gap_between(last, target) > kMaxBrushSpan / 2.0) return {};
    seen_ = {pointer, target};
    return gap_between(last, target) < spacing(pointer.brush) ? Result<void>() : touch(pointer, target);
  }

  /// Bisects the pointer's path on the screen until its steps on the ground are short, or it is one pixel long.
  Result<void> follow(const Sight& from, const Pointer& to) {
    CAIRN_ASSIGN(auto target, brush_target(ground_, to));
    const Ray& ray = from.pointer.ray;
    const bool near = from.target && target && gap_between(*from.target, *target) <= spacing(to.brush);
    const double apart =
        to.is_parallel ? glm::distance(ray.origin, to.ray.origin) : glm::distance(ray.direction, to.ray.direction);
    if (near || apart <= to.pixel) return visit(to, &target);
    Pointer middle = to;
    middle.ray = {(ray.origin + to.ray.origin) / 2.0, glm::normalize(ray.direction + to.ray.direction)};
    CAIRN_TRY(follow(from, middle));
    return follow(Sight(seen_.value_or(from)), to);
  }

  /// `known` is the pointer's target, if the caller has it.
  Result<void> visit(const Pointer& pointer, const std::optional<Target>* known) {
    CAIRN_ASSIGN(auto target,
                 known != nullptr ? Result<std::optional<Target>>(*known) : brush_target(ground_, pointer));
    // Far away, a pixel is many voxels. A longer jump than a few of those is over an edge, and breaks the stroke.
    constexpr double kWidestPixels = 12;
    const bool joined = target && seen_ && seen_->target &&
                        gap_between(*seen_->target, *target) <=
                            std::min(2 + spacing(pointer.brush) + kWidestPixels * pointer.pixel_at(target->distance),
                                     kMaxBrushSpan / 2.0);
    if (!joined) {
      CAIRN_TRY(release());
      touched_.reset();
    }
    seen_ = {pointer, target};
    if (!target || (touched_ && gap_between(*touched_, *target) < spacing(pointer.brush))) return {};
    return touch(pointer, *target);
  }

  Result<void> touch(const Pointer& pointer, const Target& target) {
    if (touched_ && touched_->cell == target.cell && touched_->normal == target.normal) return {};
    const Target from = touched_.value_or(target);
    touched_ = target;
    if (pointer.places_one_block()) return lay_blocks(pointer, from, target);
    // A shape that cannot sweep is repeated along the way.
    const bool repeats = pointer.brush.shape == BrushShape::box || pointer.brush.shape == BrushShape::cylinder;
    const double gaps = std::ceil(gap_between(from, target) / spacing(pointer.brush));
    for (int step = 1; repeats && step < gaps; ++step) {
      const Target between =
          moved_to(target, cell_at(glm::mix(Vec3d(from.cell), Vec3d(target.cell), step / gaps) + 0.5));
      CAIRN_TRY(make(pointer, between, between));
    }
    return make(pointer, from, target);
  }

  /// Within one plane, the blocks of a row share faces, so that a fence is unbroken.
  Result<void> lay_blocks(const Pointer& pointer, const Target& from, const Target& to) {
    const int axis = axis_of(to.normal);
    const bool is_row = from.normal == to.normal && (rail_ || from.cell[axis] == to.cell[axis]);
    CAIRN_ASSIGN(const std::vector<Vec3i> cells, thin_line(is_row ? from.cell : to.cell, to.cell, true));
    for (const Vec3i cell : cells) {
      CAIRN_ASSIGN(const Edits edits, dab(world_.snapshot(), pointer, to, moved_to(to, cell)));
      if (edits.empty()) continue;
      // A cell takes one block in each stroke. A tuft that has been replaced is not built on, either.
      const Vec3i filled = bounds_of(edits.back()).min;
      const bool is_on_own = !rail_ && filled_.contains({cell.x, cell.y, cell.z});
      if (!is_on_own && filled_.insert({filled.x, filled.y, filled.z}).second) CAIRN_TRY(world_.build(edits));
    }
    return {};
  }

  Result<void> make(const Pointer& pointer, const Target& from, const Target& to) {
    CAIRN_ASSIGN(const Edits edits, dab(world_.snapshot(), pointer, from, to));
    return world_.build(edits);
  }

  SavedWorld& world_;
  Snapshot ground_;
  std::optional<Sight> seen_;
  std::optional<Target> touched_;  // The last target of an unbroken run.
  std::optional<Rail> rail_;
  std::set<std::array<int, 3>> filled_;
};

}  // namespace

std::unique_ptr<Gesture> stroke_gesture(SavedWorld& world) { return std::make_unique<Stroke>(world); }

}  // namespace cairn::editor
