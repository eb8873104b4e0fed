// Samples the light volumes at a tile's points. Compiled once for each target.

#if defined(CAIRN_RENDER_LAMPLIGHT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAIRN_RENDER_LAMPLIGHT_INL
#undef CAIRN_RENDER_LAMPLIGHT_INL
#else
#define CAIRN_RENDER_LAMPLIGHT_INL
#endif

#include "light/light_volume-glsl.hpp"
#include "render/shade-inl.hpp"
#include "render/stage.hpp"

HWY_BEFORE_NAMESPACE();
namespace cairn::HWY_NAMESPACE {

/// Restates `glsl::sample_volume`. The result is valid only in `lanes`.
HWY_INLINE Triples sample_volume(const std::uint32_t* volume, const Triples& point, Lanes lanes) {
  constexpr std::array kBlockStrides{glsl::kVolumeBlocks, 1, glsl::kVolumeBlocks * glsl::kVolumeBlocks};
  constexpr std::array kCellShifts{2, 0, 4};
  // For each axis, these have the value for the point's own cell and then that for the next.
  std::array<std::array<Ints, 2>, 3> blocks;
  std::array<std::array<Ints, 2>, 3> cells;
  std::array<std::array<Floats, 2>, 3> shares;
  std::array<Words, 3> exits;
  for (int axis = 0; axis < 3; ++axis) {
    const Floats at = hn::IfThenElseZero(lanes, point[axis]);
    const Floats own = hn::Min(hn::Max(hn::Floor(at), splat(1.0f)), splat(float{glsl::kVolumeSize - 2}));
    const Floats offset = at - own - splat(0.5f);
    const Lanes ahead = offset >= splat(0.0f);
    const Floats share = hn::Min(hn::Abs(offset), splat(0.5f));
    shares[axis] = {splat(1.0f) - share, share};
    const std::uint32_t backward = 1u << (glsl::kOpenSidesShift + 2 * axis);
    exits[axis] = hn::IfThenElse(hn::RebindMask(kWords, ahead), splat(2 * backward), splat(backward));
    for (int moved = 0; moved < 2; ++moved) {
      const Ints cell = hn::ConvertTo(kInts, moved == 0 ? own : own + hn::IfThenElse(ahead, splat(1.0f), splat(-1.0f)));
      blocks[axis][moved] = hn::Mul(hn::ShiftRight<2>(cell), splat(kBlockStrides[axis]));
      cells[axis][moved] = hn::ShiftLeftSame(cell & splat(3), kCellShifts[axis]);
    }
  }

  Triples sum{splat(0.0f), splat(0.0f), splat(0.0f)};
  Floats weights = splat(0x1p-20f);
  std::array<Lanes, 8> reached;
  reached.fill(lanes_of(0));
  reached[0] = lanes;
  HWY_UNROLL(8)
  for (int corner = 0; corner < 8; ++corner) {
    if (hn::AllFalse(kFloats, reached[corner])) continue;
    const int x = corner & 1;
    const int y = corner >> 1 & 1;
    const int z = corner >> 2;
    const Words block = hn::GatherIndex(kWords, volume, blocks[0][x] + blocks[1][y] + blocks[2][z]);
    const Words value =
        hn::GatherIndex(kWords, volume, hn::BitCast(kInts, block) + cells[0][x] + cells[1][y] + cells[2][z]);
    for (int axis = 0; axis < 3; ++axis) {
      const Lanes open = hn::And(reached[corner], hn::RebindMask(kFloats, hn::TestBit(value, exits[axis])));
      reached[corner | 1 << axis] = hn::Or(reached[corner | 1 << axis], open);
    }
    const Floats weight = hn::IfThenElseZero(reached[corner], shares[0][x] * shares[1][y] * shares[2][z]);
    const Words exponent = (hn::ShiftRight<21>(value) & splat(31u)) + splat(127 - glsl::kSharedExponentBias);
    const Floats scale = weight * hn::BitCast(kFloats, hn::ShiftLeft<23>(exponent));
    for (int channel = 0; channel < 3; ++channel) {
      sum[channel] = hn::MulAdd(field(value, 7 * channel, 127), scale, sum[channel]);
    }
    weights = weights + weight;
  }
  const Floats per_weight = splat(1.0f) / weights;
  return {sum[0] * per_weight, sum[1] * per_weight, sum[2] * per_weight};
}

class TileLamplight {
 public:
  /// Adds to `light` the light of the world's lamps, and on an object that of its model's own. Returns whether there is
  /// any.
  HWY_NOINLINE bool gather(const Stage& stage, const ShadedPoints& points, const TileHits& view, RayTriples& light) {
    FrameLamps& lamps = *stage.lamps;
    any_ = false;
    if (Lamplight::Field* world = lamps.world())
      add<false>(lamps, *world, stage.world, points, points.takes_lamplight, view, light);
    if (!lamps.has_models()) return any_;

    PerRay<float> waiting = points.takes_lamplight;
    for (int first = 0; first < kTileRays; ++first) {
      const Space* space = view.targets[view.face[first] / 64].space;
      if (waiting[first] == 0 || space == nullptr || space == &stage.world) continue;
      PerRay<float> wanted{};
      for (int ray = first; ray < kTileRays; ++ray) {
        if (view.targets[view.face[ray] / 64].space == space) wanted[ray] = std::exchange(waiting[ray], 0.0f);
      }
      if (Lamplight::Field* own = lamps.model(*space->tree))
        add<true>(lamps, *own, *space, points, wanted, view, light);
    }
    return any_;
  }

 private:
  static HWY_INLINE Triples turned(const Space& space, const Triples& v, glm::vec3 offset) {
    const glm::mat3& m = space.to_tree;
    Triples result;
    for (int axis = 0; axis < 3; ++axis)
      result[axis] = dot(v, glm::vec3(m[0][axis], m[1][axis], m[2][axis])) + splat(offset[axis]);
    return result;
  }

  static HWY_INLINE Lanes is_within(const Triples& point, glm::vec3 low, glm::vec3 high) {
    Lanes within = lanes_of(~0u);
    for (int axis = 0; axis < 3; ++axis) {
      within = hn::And(within, hn::And(point[axis] >= splat(low[axis]), point[axis] < splat(high[axis])));
    }
    return within;
  }

  template <bool kIsObject>
  HWY_INLINE void add(FrameLamps& lamps, Lamplight::Field& field, const Space& space, const ShadedPoints& points,
                      const PerRay<float>& wanted, const TileHits& view, RayTriples& light) {
    ViewTree& tree = *space.tree;
    const Extent voxels = Extent::of(tree.world().tiers[0].bounds());
    const glm::vec3 low = voxels.low - Vec3d(tree.anchor()) - double{kLampMargin};
    const glm::vec3 high = voxels.high - Vec3d(tree.anchor()) + double{kLampMargin};
    const float inset = -glsl::kSurfaceInset / glm::length(space.to_tree[0]);
    for (int ray = 0; ray < kTileRays; ray += kLanes) {
      Lanes left = load(wanted[ray]) > splat(0.0f);
      if (hn::AllFalse(kFloats, left)) continue;
      Triples point = load(points.positions, ray);
      Triples behind = unpack_normal(load(view.normal[ray]));
      for (int axis = 0; axis < 3; ++axis) behind[axis] = hn::MulAdd(behind[axis], splat(inset), point[axis]);
      if constexpr (kIsObject) {
        point = turned(space, point, space.offset);
        behind = turned(space, behind, space.offset);
      }
      left = hn::And(left, is_within(behind, low, high));
      while (!hn::AllFalse(kFloats, left)) {
        Lanes taken = hn::And(left, is_within(behind, last_->corner, last_->corner + last_->size));
        if (HWY_UNLIKELY(last_->tree != &tree || hn::AllFalse(kFloats, taken))) {
          const int lane = first_set_bit(bits_of(left));
          find_chunk(lamps, field, tree, point_in_lane(behind, lane));
          taken = hn::Or(lanes_of(1u << lane),
                         hn::And(left, is_within(behind, last_->corner, last_->corner + last_->size)));
        }
        left = hn::AndNot(taken, left);
        if (last_->volume != nullptr) add_from_last(point, taken, ray, light);
      }
    }
  }

  HWY_INLINE void add_from_last(const Triples& point, Lanes lanes, int ray, RayTriples& light) {
    const Floats per_voxel = splat(kChunkSize / last_->size);
    Triples cells;
    for (int axis = 0; axis < 3; ++axis) {
      cells[axis] = hn::MulAdd(point[axis] - splat(last_->corner[axis]), per_voxel, splat(float{glsl::kVolumeBorder}));
    }
    const Triples found = sample_volume(last_->volume->data(), cells, lanes);
    for (int channel = 0; channel < 3; ++channel) {
      store(load(light[channel][ray]) + hn::IfThenElseZero(lanes, found[channel]), light[channel][ray]);
    }
    any_ = true;
  }

  static HWY_INLINE glm::vec3 point_in_lane(const Triples& points, int lane) {
    Aligned<float, kPacketRays> values;
    glm::vec3 point;
    for (int axis = 0; axis < 3; ++axis) {
      store(points[axis], values[0]);
      point[axis] = values[lane];
    }
    return point;
  }

  /// Points `last_` to the chunk around `point`.
  HWY_NOINLINE void find_chunk(FrameLamps& lamps, Lamplight::Field& field, ViewTree& tree, glm::vec3 point) {
    for (const LitChunk& known : recent_) {
      last_ = &known;
      if (known.tree == &tree && glm::all(glm::greaterThanEqual(point, known.corner)) &&
          glm::all(glm::lessThan(point, known.corner + known.size))) {
        return;
      }
    }
    last_ = &(recent_[found_++ % recent_.size()] = lamps.chunk_at(tree, field, point));
  }

  std::array<LitChunk, 8> recent_;
  const LitChunk* last_ = recent_.data();
  std::size_t found_ = 0;
  bool any_ = false;
};

}  // namespace cairn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
