// The gestures that are only a preview until they end: a line, a box between corners, and an extrusion.

#include "work/gesture.hpp"

#include <cmath>

#include "work/saved_world.hpp"

namespace cairn::editor {
namespace {

class PendingGesture : public Gesture {
 public:
  PendingGesture(SavedWorld& world, const Target& start) : saved(world), first(start) {}

  Result<void> release() override { return saved.build(edits_); }
  Edits pending() const override { return edits_; }
  std::string measure() const override { return measure_; }

 protected:
  /// Edits that are too large are passed over, so the last that fit stay.
  void propose(Result<Edits> edits, std::string size) {
    if (!edits) return;
    edits_ = std::move(*edits);
    measure_ = std::move(size);
  }

  SavedWorld& saved;
  Target first;

 private:
  Edits edits_;
  std::string measure_;
};

/// Draws a straight line from the press to the release. With Shift it runs along an axis, through the air if need be.
class LineGesture : public PendingGesture {
 public:
  using PendingGesture::PendingGesture;

  Result<void> drag(const Pointer& pointer) override {
    CAIRN_ASSIGN(auto end, brush_target(saved.snapshot(), pointer));
    if (pointer.shift) end = held_to_axis(pointer, first, axis_toward(pointer, first.point, first.normal));
    if (!end) return {};
    propose(dab(saved.snapshot(), pointer, first, *end),
            size_text(Box::between(first_cell(pointer, first), first_cell(pointer, *end))));
    return {};
  }
};

/// A drag spans a rectangle in the plane of the first face. The pointer then sets the height, until a click.
class CornersGesture : public PendingGesture {
 public:
  CornersGesture(SavedWorld& world, const Target& start, const Brush& brush)
      : PendingGesture(world, start), brush_(brush), corner_(start.point) {}

  Result<void> drag(const Pointer& pointer) override {
    const int axis = axis_of(first.normal);
    const Vec3i start = first_cell(pointer, first);
    if (releases_ == 0) corner_ = point_in_plane(pointer.ray, axis, first.point[axis]).value_or(corner_);
    Vec3d end = corner_;
    end[axis] = start[axis];
    if (releases_ > 0) {
      const double height = std::round(travel_along(pointer, corner_, first.normal));
      // The first layer lies in front of the face if the tool adds, and otherwise behind it.
      const double behind = height < 0 ? height + 1 : height;
      end[axis] += first.normal[axis] * (pointer.brush.tool == Tool::add ? std::max(height - 1, 0.0) : behind);
    }
    const Box box = Box::between(start, cell_at(end));
    propose(tool_over(saved.snapshot(), pointer, box, first), size_text(box));
    return {};
  }

  Result<void> release() override { return ++releases_ > 1 ? PendingGesture::release() : Result<void>(); }
  std::optional<Brush> awaits_click() const override { return releases_ == 1 ? std::optional(brush_) : std::nullopt; }

 private:
  Brush brush_;
  Vec3d corner_;
  int releases_ = 0;
};

/// A click moves a face by one layer, and a drag along its normal by any number, either way.
class ExtrudeGesture : public PendingGesture {
 public:
  using PendingGesture::PendingGesture;

  Result<void> drag(const Pointer& pointer) override {
    auto distance = static_cast<int>(std::lround(travel_along(pointer, first.point, first.normal)));
    if (distance == 0) distance = pointer.brush.tool == Tool::add ? 1 : -1;
    if (std::exchange(distance_, distance) == distance) return {};
    propose(extrusion(saved.snapshot(), pointer, first, distance),
            fmt::format("{} {}", std::abs(distance), distance > 0 ? "out" : "in"));
    return {};
  }

 private:
  int distance_ = 0;
};

}  // namespace

std::string size_text(const Box& box) {
  const Vec3d size = size_of(box);
  return fmt::format("{} \u00d7 {} \u00d7 {}", size.x, size.y, size.z);
}

Result<std::unique_ptr<Gesture>> brush_gesture(SavedWorld& world, const Pointer& pointer) {
  const Brush& brush = pointer.brush;
  const bool extrudes = brush.shape == BrushShape::face && brush.tool <= Tool::remove;
  if (pointer.places_one_block() ||
      (brush.shape != BrushShape::line && brush.shape != BrushShape::corners && !extrudes))
    return stroke_gesture(world);
  CAIRN_ASSIGN(auto start, brush_target(world.snapshot(), pointer));
  if (!start) return nullptr;
  if (extrudes) return std::make_unique<ExtrudeGesture>(world, *start);
  if (brush.shape == BrushShape::line) return std::make_unique<LineGesture>(world, *start);
  return std::make_unique<CornersGesture>(world, *start, brush);
}

}  // namespace cairn::editor
