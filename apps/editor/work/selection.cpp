#include "work/selection.hpp"

#include <glm/common.hpp>

#include "work/saved_world.hpp"

namespace cairn::editor {
namespace {

Vec3i shifted(Vec3i cell, Vec3i offset) { return cell_at(Vec3d(cell) + Vec3d(offset)); }
Box shifted(const Box& box, Vec3i offset) { return {shifted(box.min, offset), shifted(box.max, offset)}; }

/// Stretches a box from `anchor` to the voxel under the pointer.
class Marquee : public Gesture {
 public:
  Marquee(Snapshot world, std::optional<Box>& box, const Box& anchor)
      : world_(std::move(world)), box_(box), anchor_(anchor) {}

  Result<void> drag(const Pointer& pointer) override {
    CAIRN_ASSIGN(auto target, target_of(world_, pointer.ray, pointer.slice));
    if (!target) return {};
    const Vec3i cell = target->solid ? target->cell : shifted(target->cell, target->normal);
    if (anchor_.empty()) anchor_ = {cell, cell};
    box_ = anchor_.joined({cell, cell});
    return {};
  }

 private:
  Snapshot world_;
  std::optional<Box>& box_;
  Box anchor_;
};

}  // namespace

/// Slides the box in the horizontal plane in which it was grabbed.
class Selection::BoxDrag : public Gesture {
 public:
  BoxDrag(Selection& selection, const Box& start, std::optional<Stamp> contents, Vec3d grip)
      : selection_(selection), start_(start), contents_(std::move(contents)), grip_(grip) {}
  BoxDrag(const BoxDrag&) = delete;
  BoxDrag& operator=(const BoxDrag&) = delete;
  ~BoxDrag() override {
    if (!released_) selection_.box = start_;
  }

  Result<void> drag(const Pointer& pointer) override {
    if (const auto point = point_at_level(pointer.ray, grip_.y)) offset_ = cell_at(*point - grip_ + 0.5);
    selection_.box = shifted(start_, offset_);
    return {};
  }

  Result<void> release() override {
    released_ = true;
    selection_.box = start_;
    return selection_.move(offset_);
  }

  std::optional<Edit> pending() const override {
    if (!contents_) return std::nullopt;
    return Stamp{contents_->model, shifted(contents_->at, offset_)};
  }

 private:
  Selection& selection_;
  Box start_;
  std::optional<Stamp> contents_;
  Vec3d grip_;
  Vec3i offset_{0};
  bool released_ = false;
};

Result<std::unique_ptr<Gesture>> Selection::gesture(const Pointer& pointer) {
  CAIRN_ASSIGN(auto target, target_of(world_->snapshot(), pointer.ray, pointer.slice));
  if (box && target && !pointer.shift && box->contains(target->cell)) {
    const Box start = *box;
    CAIRN_ASSIGN(auto held, contents());
    return std::make_unique<BoxDrag>(*this, start, held, pointer.ray.origin + target->distance * pointer.ray.direction);
  }
  if (!pointer.shift) box.reset();
  return std::make_unique<Marquee>(world_->snapshot(), box, box.value_or(Box{}));
}

Result<std::optional<Stamp>> Selection::contents() const {
  if (!box) return std::nullopt;
  CAIRN_TRY(validate(Remove{*box}));
  CAIRN_ASSIGN(auto model, world_->snapshot().cropped(*box));
  const Box bounds = bounds_of(model);
  if (bounds.empty()) return std::nullopt;
  return Stamp{model, bounds.min};
}

Result<void> Selection::fill(const Ink& ink) { return box ? world_->show(Add{*box, ink}) : Result<void>(); }

Result<void> Selection::erase() {
  return box ? world_->show(Remove{.shape = *box, .with_entities = true}) : Result<void>();
}

Result<void> Selection::replace_contents(std::optional<Stamp> stamp, const Box& to) {
  if (stamp) {
    stamp->is_move = true;
    CAIRN_TRY(erase());
    CAIRN_TRY(world_->show(*stamp));
  }
  box = to;
  return {};
}

Result<void> Selection::move(Vec3i offset) {
  if (!box || offset == Vec3i(0)) return {};
  const Box to = shifted(*box, offset);
  if (Vec3d(to.max) - Vec3d(to.min) != Vec3d(box->max) - Vec3d(box->min)) {
    return failure(ErrorCode::invalid_argument, "the selection would leave the range of coordinates");
  }
  CAIRN_ASSIGN(auto stamp, contents());
  if (stamp) stamp->at += offset;
  return replace_contents(stamp, to);
}

Result<void> Selection::turn() {
  if (!box) return {};
  const Box from = *box;
  CAIRN_ASSIGN(auto stamp, contents());
  const Vec3i span = from.max - from.min;
  // This rounds toward zero, so that four turns come back to the start.
  const int excess = (span.x - span.z) / 2;
  const Vec3i corner = shifted(from.min, {excess, 0, -excess});
  if (stamp) {
    const Box tight = bounds_of(stamp->model);
    stamp->turns = {0, 1, 0};
    stamp->at = shifted(corner, {tight.min.z - from.min.z, tight.min.y - from.min.y, from.max.x - tight.max.x});
  }
  return replace_contents(stamp, {corner, shifted(corner, {span.z, span.y, span.x})});
}

}  // namespace cairn::editor
