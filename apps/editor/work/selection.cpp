#include "work/selection.hpp"

#include <glm/common.hpp>

#include "work/saved_world.hpp"
#include "work/wand.hpp"

namespace cairn::editor {
namespace {

Vec3i shifted(Vec3i cell, Vec3i offset) { return cell_at(Vec3d(cell) + Vec3d(offset)); }
Box shifted(const Box& box, Vec3i offset) { return {shifted(box.min, offset), shifted(box.max, offset)}; }

/// Returns the stamp that moves `model` as `how` moves the box `whole` around it. It turns at most a quarter, about Y.
Stamp part_of(Stamp how, const Box& whole, const Snapshot& model) {
  const Box tight = bounds_of(model);
  const Vec3i low = glm::mix(tight.min - whole.min, whole.max - tight.max, how.mirror);
  how.at = shifted(how.at, how.turns.y != 0 ? Vec3i(low.z, low.y, whole.max.x - tight.max.x) : low);
  how.model = model;
  return how;
}

}  // namespace

/// Stretches a box from `anchor` to the voxel under the pointer.
class Selection::Marquee : public Gesture {
 public:
  Marquee(Selection& selection, const Box& anchor) : selection_(selection), anchor_(anchor) {}

  Result<void> drag(const Pointer& pointer) override {
    CAIRN_ASSIGN(auto target, target_of(selection_.world_->snapshot(), pointer));
    if (!target) return {};
    const Vec3i cell = target->solid ? target->cell : shifted(target->cell, target->normal);
    if (anchor_.empty()) anchor_ = {cell, cell};
    selection_.set(anchor_.joined({cell, cell}));
    return {};
  }

 private:
  Selection& selection_;
  Box anchor_;
};

/// Slides the selection in the horizontal plane in which it was grabbed, or with Shift along one axis.
class Selection::BoxDrag : public Gesture {
 public:
  BoxDrag(Selection& selection, const Box& start, std::optional<Stamp> contents, Vec3d grip)
      : selection_(selection), start_(start), contents_(std::move(contents)), grip_(grip) {}
  BoxDrag(const BoxDrag&) = delete;
  BoxDrag& operator=(const BoxDrag&) = delete;
  ~BoxDrag() override {
    if (!released_) selection_.box_ = start_;
  }

  Result<void> drag(const Pointer& pointer) override {
    // A level orthographic view sees the horizontal plane edge on.
    const bool is_level = pointer.is_parallel && std::abs(pointer.ahead.y) < 1e-6;
    const int across = is_level ? axis_of(glm::round(pointer.ahead)) % 3 : 1;
    if (pointer.shift) {
      Vec3d way(0);
      way[axis_toward(pointer, grip_, {0, 1, 0})] = 1;
      offset_ = cell_at(way * travel_along(pointer, grip_, way) + 0.5);
    } else if (const auto point = point_in_plane(pointer.ray, across, grip_[across])) {
      offset_ = cell_at(*point - grip_ + 0.5);
    }
    selection_.box_ = shifted(start_, offset_);
    return {};
  }

  Result<void> release() override {
    released_ = true;
    selection_.box_ = start_;
    return selection_.move(offset_);
  }

  Edits pending() const override {
    if (!contents_) return {};
    return {Stamp{contents_->model, shifted(contents_->at, offset_)}};
  }

  std::string measure() const override { return fmt::format("{:+}, {:+}, {:+}", offset_.x, offset_.y, offset_.z); }

 private:
  Selection& selection_;
  Box start_;
  std::optional<Stamp> contents_;
  Vec3d grip_;
  Vec3i offset_{0};
  bool released_ = false;
};

void Selection::set(std::optional<Box> box) {
  box_ = box && !box->empty() ? box : std::nullopt;
  mask_.reset();
}

std::optional<Shape> Selection::shape() const {
  if (mask_) return Stencil{*mask_};
  return box_ ? std::optional<Shape>(*box_) : std::nullopt;
}

Result<bool> Selection::holds(Vec3i cell) const {
  if (mask_) return mask_->view().solid(cell);
  return box_ && box_->contains(cell);
}

Result<void> Selection::pick_voxels(const Pointer& pointer, const std::optional<Target>& target) {
  if (!pointer.shift) set(std::nullopt);
  if (!target || !target->solid) return {};
  CAIRN_ASSIGN(Snapshot found, mask_from(world_->snapshot(), target->cell, pointer.brush.selects));
  if (const std::optional<Shape> so_far = shape()) {
    CAIRN_ASSIGN(const Snapshot kept, mask_of_shape(world_->snapshot(), *so_far));
    CAIRN_ASSIGN(found, joined_masks(kept, found));
  }
  CAIRN_TRY(validate(Remove{Stencil{found}}));
  set(bounds_of(found));
  if (box_) mask_ = std::make_shared<const Snapshot>(std::move(found));
  return {};
}

Result<std::unique_ptr<Gesture>> Selection::gesture(const Pointer& pointer) {
  CAIRN_ASSIGN(auto target, target_of(world_->snapshot(), pointer));
  const bool drags_box = pointer.brush.selects == SelectMode::box;
  if (box_ && target && !pointer.shift && (drags_box || mask_)) {
    const Box start = *box_;
    CAIRN_ASSIGN(const bool is_inside, holds(target->cell));
    CAIRN_ASSIGN(auto held, is_inside ? contents() : Result<std::optional<Stamp>>());
    if (is_inside) return std::make_unique<BoxDrag>(*this, start, held, target->point);
  }
  if (!drags_box) {
    CAIRN_TRY(pick_voxels(pointer, target));
    return nullptr;
  }
  if (!pointer.shift) set(std::nullopt);
  return std::make_unique<Marquee>(*this, box_.value_or(Box{}));
}

Result<std::optional<Stamp>> Selection::contents() const {
  if (!box_) return std::nullopt;
  CAIRN_TRY(validate(Remove{*box_}));
  CAIRN_ASSIGN(auto model, mask_ ? masked(world_->snapshot(), *mask_) : world_->snapshot().cropped(*box_));
  const Box bounds = bounds_of(model);
  if (bounds.empty()) return std::nullopt;
  return Stamp{model, bounds.min};
}

Result<void> Selection::build(const Edit& edit) { return box_ ? world_->build({&edit, 1}) : Result<void>(); }
Result<void> Selection::fill(const Ink& ink) { return build(Add{shape().value_or(Box{}), ink}); }
Result<void> Selection::paint(const Ink& ink) { return build(Paint{shape().value_or(Box{}), ink}); }
Result<void> Selection::erase() { return build(Remove{.shape = shape().value_or(Box{}), .with_entities = true}); }

Result<void> Selection::rearrange(Stamp how, const Box& to) {
  const Box from = box_.value_or(Box{});
  CAIRN_ASSIGN(auto held, contents());
  World moved_mask;
  if (mask_) CAIRN_TRY(moved_mask.apply(part_of(how, from, *mask_)));
  if (held) {
    // The blocks keep their states, so that a move there and back changes nothing.
    how.is_move = true;
    CAIRN_TRY(world_->show(Remove{.shape = shape().value_or(from), .with_entities = true}));
    CAIRN_TRY(world_->show(part_of(how, from, held->model)));
  }
  box_ = to;
  if (mask_) mask_ = std::make_shared<const Snapshot>(moved_mask.snapshot());
  return {};
}

Result<void> Selection::move(Vec3i offset) {
  if (!box_ || offset == Vec3i(0)) return {};
  const Box to = shifted(*box_, offset);
  if (size_of(to) != size_of(*box_))
    return failure(ErrorCode::invalid_argument, "the selection would leave the range of coordinates");
  return rearrange({.at = to.min}, to);
}

Result<void> Selection::turn() {
  if (!box_) return {};
  CAIRN_TRY(validate(Remove{*box_}));
  const Vec3i span = box_->max - box_->min;
  // This rounds toward zero, so that four turns come back to the start.
  const int excess = (span.x - span.z) / 2;
  const Vec3i corner = shifted(box_->min, {excess, 0, -excess});
  return rearrange({.at = corner, .turns = {0, 1, 0}}, {corner, shifted(corner, {span.z, span.y, span.x})});
}

Result<void> Selection::flip(int axis) {
  if (!box_) return {};
  Stamp how{.at = box_->min};
  how.mirror[axis] = true;
  return rearrange(how, Box(*box_));
}

}  // namespace cairn::editor
