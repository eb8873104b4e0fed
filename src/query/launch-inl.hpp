// Turns rays in doubles, from anywhere, into rays in floats that start within a world's bounds. Compiled once for each
// target.

#if defined(CAIRN_QUERY_LAUNCH_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAIRN_QUERY_LAUNCH_INL
#undef CAIRN_QUERY_LAUNCH_INL
#else
#define CAIRN_QUERY_LAUNCH_INL
#endif

#include "cairn/pick.hpp"
#include "query/stream-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cairn::HWY_NAMESPACE {

class Launcher {
 public:
  /// `bounds` are in cells, each `cell_size` voxels wide.
  Launcher(const Box& bounds, double cell_size, double max_distance)
      : low_(bounds.min), high_(Vec3d(bounds.max) + 1.0), per_cell_(1 / cell_size), limit_(max_distance / cell_size) {}

  /// Fills `stream` with those of the rays from `first` on that reach the bounds. Returns a bit for each whose numbers
  /// floats cannot hold, which includes all invalid rays.
  HWY_INLINE std::uint64_t launch(std::span<const Ray> rays, std::size_t first, RayStream& stream) {
    const auto count = static_cast<int>(std::min<std::size_t>(kStreamRays, rays.size() - first));
    const Ray* given_rays = &rays[first];
    if (count < kStreamRays) {
      std::copy_n(given_rays, count, last_rays_.begin());
      given_rays = last_rays_.data();
    }
    for (int lane = 0; lane < kStreamRays; ++lane) stream.ray[lane] = first + lane;
    std::uint64_t reaching = 0;
    std::uint64_t fit = 0;
    for (int lane = 0; lane < count; lane += kWideLanes) place(given_rays + lane, lane, stream, reaching, fit);
    for (int lane = 0; lane < count; lane += kLanes) fit &= ~(std::uint64_t{stream.mirror(lane)} << lane);
    const std::uint64_t given = ~std::uint64_t{0} >> (kStreamRays - count);
    stream.busy = given & reaching & fit;
    return given & ~fit;
  }

 private:
  static constexpr hn::CappedTag<double, 8> kDoubles{};
  static constexpr int kWideLanes = static_cast<int>(hn::MaxLanes(kDoubles));
  using Doubles = hn::Vec<decltype(kDoubles)>;
  using Flags = hn::Mask<decltype(kDoubles)>;

  static HWY_INLINE Doubles all(double value) { return hn::Set(kDoubles, value); }

  static HWY_INLINE std::uint64_t bits_from(int lane, Flags flags) {
    std::uint64_t bits = 0;
    hn::StoreMaskBits(kDoubles, flags, reinterpret_cast<std::uint8_t*>(&bits));
    return bits << lane;
  }

  template <typename T>
  static HWY_INLINE void narrow(Doubles value, T& first) {
    constexpr hn::Rebind<T, std::remove_const_t<decltype(kDoubles)>> kNarrow;
    hn::Store(hn::DemoteTo(kNarrow, value), kNarrow, &first);
  }

  using Point = std::array<Doubles, 3>;

  /// Turns a vector's worth of rays into a vector for each of their numbers.
  static HWY_INLINE void transpose(const Ray* rays, Point& origin, Point& direction) {
    static_assert(sizeof(Ray) == 6 * sizeof(double));
    prefetch_bytes(rays, kStreamRays * sizeof(Ray), (kStreamRays + kWideLanes) * sizeof(Ray));
    const auto* numbers = reinterpret_cast<const double*>(rays);
    Point low;
    Point high;
    hn::LoadInterleaved3(kDoubles, numbers, low[0], low[1], low[2]);
    hn::LoadInterleaved3(kDoubles, numbers + std::ptrdiff_t{3} * kWideLanes, high[0], high[1], high[2]);
    for (int axis = 0; axis < 3; ++axis) {
#if HWY_TARGET == HWY_SCALAR
      origin[axis] = low[axis];
      direction[axis] = high[axis];
#else
      origin[axis] = hn::ConcatEven(kDoubles, high[axis], low[axis]);
      direction[axis] = hn::ConcatOdd(kDoubles, high[axis], low[axis]);
#endif
    }
  }

  /// Moves the origins that are `outside` on to the bounds, and returns those that get there.
  HWY_INLINE Flags enter(int lane, Flags outside, Point& origin, const Point& direction, RayStream& stream) const {
    Doubles enters = all(0);
    Doubles leaves = all(HUGE_VAL);
    Doubles entered = all(RayStream::kStartsInside);
    Doubles squared = all(0);
    for (int axis = 0; axis < 3; ++axis) {
      const Flags backward = direction[axis] < all(0);
      const Doubles inverse = all(1) / hn::Max(hn::Abs(direction[axis]), all(0x1p-500));
      const Doubles to_low = all(low_[axis]) - origin[axis];
      const Doubles to_high = all(high_[axis]) - origin[axis];
      const Doubles near = hn::IfThenElse(backward, hn::Neg(to_high), to_low) * inverse;
      entered = hn::IfThenElse(hn::And(hn::Or(to_low > all(0), to_high <= all(0)), near >= enters), all(axis), entered);
      enters = hn::Max(enters, near);
      leaves = hn::Min(leaves, hn::IfThenElse(backward, hn::Neg(to_low), to_high) * inverse);
      squared = squared + direction[axis] * direction[axis];
    }
    const Doubles skipped = enters * hn::Sqrt(squared);
    narrow(entered, stream.entered[lane]);
    hn::Store(skipped, kDoubles, &stream.skipped[lane]);
    for (int axis = 0; axis < 3; ++axis) {
      origin[axis] = hn::Min(hn::Max(origin[axis] + enters * direction[axis], all(low_[axis])),
                             hn::IfThenElse(outside, all(high_[axis] - 0x1p-21), origin[axis]));
    }
    return hn::And(outside, hn::And(enters < leaves, skipped <= all(limit_)));
  }

  /// Splits each origin into a cell and an offset.
  HWY_INLINE void place(const Ray* rays, int lane, RayStream& stream, std::uint64_t& reaching,
                        std::uint64_t& fit) const {
    Point origin;
    Point direction;
    transpose(rays, origin, direction);
    Flags near = hn::FirstN(kDoubles, 8);
    Flags outside = hn::Not(near);
    Flags leaving = outside;
    for (int axis = 0; axis < 3; ++axis) {
      const Doubles voxels = origin[axis];
      origin[axis] = voxels * all(per_cell_);
      near = hn::And(near, hn::Abs(voxels) <= all(kFarthestPoint));
      const Flags below = origin[axis] < all(low_[axis]);
      const Flags above = origin[axis] >= all(high_[axis]);
      outside = hn::Or(outside, hn::Or(below, above));
      leaving =
          hn::Or(leaving, hn::Or(hn::And(below, direction[axis] <= all(0)), hn::And(above, direction[axis] >= all(0))));
    }
    fit |= bits_from(lane, near);
    reaching |= bits_from(lane, hn::Not(outside));
    narrow(all(RayStream::kStartsInside), stream.entered[lane]);
    hn::Store(all(0), kDoubles, &stream.skipped[lane]);
    if (const Flags coming = hn::AndNot(leaving, outside); !hn::AllFalse(kDoubles, coming)) {
      reaching |= bits_from(lane, enter(lane, coming, origin, direction, stream));
    }
    for (int axis = 0; axis < 3; ++axis) {
      const Doubles cell = hn::Floor(origin[axis]);
      narrow(cell, stream.cell[axis][lane]);
      narrow(origin[axis] - cell, stream.offset[axis][lane]);
      narrow(direction[axis], stream.direction[axis][lane]);
    }
  }

  /// The rays of a stream that is not full, so that whole vectors can be read.
  std::array<Ray, kStreamRays> last_rays_{};
  Vec3d low_;
  Vec3d high_;
  double per_cell_;
  double limit_;
};

}  // namespace cairn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
