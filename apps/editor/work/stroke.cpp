// The gestures of the brushes.

#include <glm/geometric.hpp>

#include "work/gesture.hpp"
#include "work/saved_world.hpp"

namespace cairn::editor {
namespace {

Result<std::optional<Target>> brush_target(const Snapshot& world, const Pointer& pointer) {
  CAIRN_ASSIGN(auto target, target_of(world, pointer.ray, pointer.slice));
  return target && (target->solid || pointer.brush.tool == Tool::add) ? target : std::nullopt;
}

double gap_between(const Target& a, const Target& b) { return glm::distance(Vec3d(a.cell), Vec3d(b.cell)); }

/// Follows the surface as it was at the press, so that it never lands on its own output.
class Stroke : public Gesture {
 public:
  explicit Stroke(SavedWorld& world) : world_(world), ground_(world.snapshot()) {}

  Result<void> drag(const Pointer& pointer) override {
    if (!seen_) return visit(pointer, nullptr);
    return follow(Sight(*seen_), pointer);
  }

  /// Holding the remove brush digs on into what it has exposed.
  Result<void> hold(const Pointer& pointer) override {
    if (pointer.brush.tool != Tool::remove || pointer.brush.shape == BrushShape::flood) return {};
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

  static double spacing(const Brush& brush) { return std::max(1.0, brush.size / 4.0); }

  /// Bisects the pointer's path on the screen until its steps on the ground are short, or it is one pixel long.
  Result<void> follow(const Sight& from, const Pointer& to) {
    CAIRN_ASSIGN(auto target, brush_target(ground_, to));
    const bool near = from.target && target && gap_between(*from.target, *target) <= spacing(to.brush);
    const bool adjacent = glm::distance(from.pointer.ray.direction, to.ray.direction) <= to.pixel;
    if (near || adjacent) return visit(to, &target);
    Pointer middle = to;
    middle.ray = {(from.pointer.ray.origin + to.ray.origin) / 2.0,
                  glm::normalize(from.pointer.ray.direction + to.ray.direction)};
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
                            std::min(2 + spacing(pointer.brush) + kWidestPixels * pointer.pixel * target->distance,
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
    // A shape that cannot sweep is repeated along the way.
    const bool repeats = pointer.brush.shape == BrushShape::box || pointer.brush.shape == BrushShape::cylinder;
    const int steps = repeats ? static_cast<int>(gap_between(from, target) / spacing(pointer.brush)) : 0;
    for (int step = 1; step <= steps; ++step) {
      Target between = target;
      between.cell = cell_at(glm::mix(Vec3d(from.cell), Vec3d(target.cell), step / (steps + 1.0)) + 0.5);
      CAIRN_TRY(world_.show(dab(pointer, between, between)));
    }
    return world_.show(dab(pointer, from, target));
  }

  SavedWorld& world_;
  Snapshot ground_;
  std::optional<Sight> seen_;
  std::optional<Target> touched_;  // The last target of an unbroken run.
};

/// Draws a straight line from the press to the release.
class LineGesture : public Gesture {
 public:
  explicit LineGesture(SavedWorld& world) : world_(world) {}

  Result<void> drag(const Pointer& pointer) override {
    CAIRN_ASSIGN(auto target, brush_target(world_.snapshot(), pointer));
    if (!target) return {};
    start_ = start_.value_or(*target);
    if (const Edit line = dab(pointer, *start_, *target); validate(line)) line_ = line;
    return {};
  }

  Result<void> release() override { return line_ ? world_.show(*line_) : Result<void>(); }
  std::optional<Edit> pending() const override { return line_; }

 private:
  SavedWorld& world_;
  std::optional<Target> start_;
  std::optional<Edit> line_;
};

}  // namespace

std::unique_ptr<Gesture> brush_gesture(SavedWorld& world, const Pointer& pointer) {
  if (pointer.brush.shape == BrushShape::line) return std::make_unique<LineGesture>(world);
  return std::make_unique<Stroke>(world);
}

}  // namespace cairn::editor
