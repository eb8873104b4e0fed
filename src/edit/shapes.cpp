// The convex shapes. Each intersects a column in one span, and contains a box if it contains the box's corners.

#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "base/error.hpp"
#include "edit/selection.hpp"

namespace cairn {
namespace {

/// Spans are computed for a shape that is larger by this much, and then trimmed by the exact test.
constexpr double kSlack = 1.0 / 1024;
constexpr double kEndless = std::numeric_limits<double>::infinity();

/// An interval of heights in a column. The default is empty.
struct Span {
  double low = kEndless;
  double high = -kEndless;

  Span joined(Span other) const { return {std::min(low, other.low), std::max(high, other.high)}; }
  Span clipped(Span other) const {
    const Span both{std::max(low, other.low), std::min(high, other.high)};
    return both.low <= both.high ? both : Span{};
  }
};

double squared(double value) { return value * value; }
double squared(Vec3d way) { return glm::dot(way, way); }

struct Ball {
  Vec3d center;
  double radius;

  bool holds(Vec3d point) const { return squared(point - center) <= squared(radius); }
  bool may_touch(Vec3d low, Vec3d high) const { return holds(glm::clamp(center, low, high)); }

  Span span(double x, double z) const {
    const double left = squared(radius + kSlack) - squared(x - center.x) - squared(z - center.z);
    if (left < 0) return {};
    const double half = std::sqrt(left);
    return {center.y - half, center.y + half};
  }
};

/// A cylinder. If its ends and radius are integers, `holds` has no rounding error.
class Rod {
 public:
  Rod(Vec3d from, Vec3d to, double radius)
      : from_(from), axis_(from == to ? Vec3d(0, 1, 0) : to - from), end_(squared(to - from)), radius_(radius) {}

  bool holds(Vec3d point) const {
    const Vec3d way = point - from_;
    const double along = glm::dot(way, axis_);
    return along >= 0 && along <= end_ && squared(glm::cross(way, axis_)) <= squared(radius_) * squared(axis_);
  }

  /// This tests against the enclosing capsule, so it is also true of a box that touches a ball on either end.
  bool may_touch(Vec3d low, Vec3d high) const {
    const Vec3d way = (low + high) / 2.0 - from_;
    const Vec3d nearest = axis_ * (std::clamp(glm::dot(way, axis_), 0.0, end_) / squared(axis_));
    return glm::distance(way, nearest) <= radius_ + glm::distance(low, high) / 2 + kSlack;
  }

  Span span(double x, double z) const {
    const Vec3d way(x - from_.x, 0, z - from_.z);
    const Span found = near_axis(way).clipped(between_ends(way));
    return {from_.y + found.low, from_.y + found.high};
  }

 private:
  Span near_axis(Vec3d way) const {
    const double flat = squared(axis_.x) + squared(axis_.z);
    if (flat == 0) return squared(way) <= squared(radius_ + kSlack) ? Span{-kEndless, kEndless} : Span{};
    // The column passes closest to the axis at height `middle`, where their squared distance is `gap`.
    const double gap = squared(way.x * axis_.z - way.z * axis_.x) / flat;
    const double left = squared(radius_ + kSlack) - gap;
    if (left < 0) return {};
    const double middle = glm::dot(way, axis_) * axis_.y / flat;
    const double half = std::sqrt(left * squared(axis_) / flat);
    return {middle - half, middle + half};
  }

  Span between_ends(Vec3d way) const {
    const double along = glm::dot(way, axis_);
    if (axis_.y == 0) return along >= 0 && along <= end_ ? Span{-kEndless, kEndless} : Span{};
    const double first = -along / axis_.y;
    const double second = (end_ - along) / axis_.y;
    return {std::min(first, second) - kSlack, std::max(first, second) + kSlack};
  }

  Vec3d from_;
  Vec3d axis_;
  double end_;  // The dot product of the axis with the vector to the far end.
  double radius_;
};

struct Capsule {
  Rod rod;
  Ball first;
  Ball last;

  bool holds(Vec3d point) const { return rod.holds(point) || first.holds(point) || last.holds(point); }
  bool may_touch(Vec3d low, Vec3d high) const { return rod.may_touch(low, high); }
  Span span(double x, double z) const { return rod.span(x, z).joined(first.span(x, z)).joined(last.span(x, z)); }
};

template <typename Convex>
Cover cover_of(const Convex& shape, const Box& box) {
  if (!shape.may_touch(box.min, box.max)) return Cover::none;
  for (int corner = 0; corner < 8; ++corner) {
    const auto end = [&](int axis) { return (corner >> axis & 1) != 0 ? box.max[axis] : box.min[axis]; };
    if (!shape.holds(Vec3d(end(0), end(1), end(2)))) return Cover::some;
  }
  return Cover::all;
}

/// Returns a mask of the shape's cells among the 32 from `foot` up.
template <typename Convex>
std::uint32_t column_of(const Convex& shape, Vec3d foot) {
  const Span span = shape.span(foot.x, foot.z).clipped({foot.y, foot.y + (kChunkSize - 1)});
  if (span.low > span.high) return 0;
  int low = kChunkSize - static_cast<int>(kChunkSize - (span.low - foot.y));
  int high = static_cast<int>(span.high - foot.y);
  while (low <= high && !shape.holds({foot.x, foot.y + low, foot.z})) ++low;
  while (low < high && !shape.holds({foot.x, foot.y + high, foot.z})) --high;
  return low <= high ? bit_range(low, high) : 0;
}

template <typename Convex>
ChunkMask mask_of_convex(const Convex& shape, Vec3i place) {
  ChunkMask mask;
  for (int stack = 0; stack < 16; ++stack) {
    const Vec3i corner = place * kChunkSize + child_position(stack) * kBrickSize;
    const Cover cover = cover_of(shape, {corner, corner + Vec3i(kBrickSize - 1, kChunkSize - 1, kBrickSize - 1)});
    if (cover == Cover::none) continue;
    for (int z = 0; z < kBrickSize; ++z) {
      for (int x = 0; x < kBrickSize; ++x) {
        const Vec3i foot = corner + Vec3i(x, 0, z);
        mask.words[column_number(foot.x, foot.z)] = cover == Cover::all ? ~0u : column_of(shape, foot);
      }
    }
  }
  return mask;
}

/// `shape` must lie within `radius` of the segment from `from` to `to`.
template <typename Convex>
Selection selection_of(const Convex& shape, Vec3d from, Vec3d to, double radius) {
  const Box all = Box::everywhere();
  const Vec3d low = glm::max(glm::floor(glm::min(from, to) - radius), Vec3d(all.min));
  const Vec3d high = glm::min(glm::ceil(glm::max(from, to) + radius), Vec3d(all.max));
  const bool in_range = low.x <= high.x && low.y <= high.y && low.z <= high.z;
  return {in_range ? Box{low, high} : Box{}, [=](const Box& box) { return cover_of(shape, box); },
          [=](Vec3i place) { return mask_of_convex(shape, place); }};
}

Result<void> check_round(std::string_view what, Vec3d from, Vec3d to, double radius) {
  for (const double number : {from.x, from.y, from.z, to.x, to.y, to.z, radius}) {
    if (!std::isfinite(number)) return fail(ErrorCode::invalid_argument, "the {}'s numbers must be finite", what);
  }
  if (radius < 0) return fail(ErrorCode::invalid_argument, "the {}'s radius must not be negative", what);
  return check_extent(what, glm::abs(to - from) + 2 * radius);
}

}  // namespace

Result<void> check_extent(std::string_view what, Vec3d extent) {
  const double span = std::floor(std::max({extent.x, extent.y, extent.z})) + 1;
  if (span <= kMaxBrushSpan) return {};
  return fail(ErrorCode::too_large, "the {} spans {:.10g} voxels, and the limit for a brush is {} along each axis",
              what, span, kMaxBrushSpan);
}

ChunkMask mask_of_box(const Box& cells, Vec3i place) {
  const Box whole = chunk_box(place);
  const Box own = cells.clipped(whole);
  return own.empty() ? ChunkMask{} : box_mask({own.min - whole.min, own.max - whole.min});
}

Result<void> check(const Sphere& sphere) { return check_round("sphere", sphere.center, sphere.center, sphere.radius); }

Result<void> check(const Box& box) {
  return box.empty() ? Result<void>() : check_extent("box", Vec3d(box.max) - Vec3d(box.min));
}

Result<void> check(const Cylinder& cylinder) {
  return check_round("cylinder", cylinder.from, cylinder.to, cylinder.radius);
}

Result<void> check(const Line& line) { return check_round("line", line.from, line.to, line.radius); }

Result<Selection> select(const Sphere& sphere, const WorldState& /*world*/) {
  return selection_of(Ball{sphere.center, sphere.radius}, sphere.center, sphere.center, sphere.radius);
}

Result<Selection> select(const Box& box, const WorldState& /*world*/) {
  const auto cover = [=](const Box& cells) {
    if (box.clipped(cells).empty()) return Cover::none;
    return box.contains(cells) ? Cover::all : Cover::some;
  };
  return Selection{box, cover, [=](Vec3i place) { return mask_of_box(box, place); }};
}

Result<Selection> select(const Cylinder& cylinder, const WorldState& /*world*/) {
  const auto [from, to, radius] = cylinder;
  return selection_of(Rod(from, to, radius), from, to, radius);
}

Result<Selection> select(const Line& line, const WorldState& /*world*/) {
  const auto [from, to, radius] = line;
  return selection_of(Capsule{Rod(from, to, radius), {from, radius}, {to, radius}}, from, to, radius);
}

}  // namespace cairn
