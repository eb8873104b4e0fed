// Traverses one tree with a tile's rays from front to back, by beam and packet tracing, with no gathers. Compiled once
// for each target.
//
// Three tests, each a vector wide, narrow the work down: the whole tile against many boxes, all its packets against one
// box, and in patches-inl.hpp one packet's rays against a patch. Chunks with cells too small for that go to
// march-inl.hpp.

#if defined(CAIRN_RENDER_WALK_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAIRN_RENDER_WALK_INL
#undef CAIRN_RENDER_WALK_INL
#else
#define CAIRN_RENDER_WALK_INL
#endif

#include "render/march-inl.hpp"
#include "render/models-inl.hpp"
#include "render/patches-inl.hpp"
#include "render/sheer-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cairn::HWY_NAMESPACE {

template <Goal kGoal, typename Rays>
class Walk {
 public:
  HWY_INLINE Walk(Rays& rays, const Space& space, TileHits& hits)
      : patches_(rays, space, hits), rays_(rays), space_(space), hits_(hits) {
    const Octant octant = rays.octant();
    morton_flip_ = 9 * (octant.backward(0) | octant.backward(2) << 1 | octant.backward(1) << 2);
    brick_flip_ = child_number(3 * Vec3i(octant.backward(0), octant.backward(1), octant.backward(2)));
  }

  HWY_INLINE void run() {
    const ViewTree::Branch& root = space_.tree->root();
    if (const std::uint64_t met = boxes_met(rays_, root.boxes, hits_); met != 0) {
      rays_.bound_packets();
      if constexpr (!Rays::kReversed) course_ = Course::of(rays_);
      visit(root, met);
    }
  }

 private:
  void visit(const ViewTree::Branch& branch, std::uint64_t met) {
    hits_.tests += std::popcount(met);
    for (const int turn : SetBits(flip_bits(met, morton_flip_))) {
      const int child = turn ^ morton_flip_;
      const std::uint32_t packets = packets_meeting(rays_, hits_, branch.boxes, child);
      if (packets == 0) continue;
      if ((branch.leaves >> child & 1) != 0) {
        visit(space_.tree->leaf(branch, child), packets);
      } else {
        const ViewTree::Branch& below = space_.tree->branch(branch, child);
        visit(below, boxes_met(rays_, below.boxes, hits_));
      }
    }
  }

  HWY_INLINE void visit(const ViewTree::Leaf& leaf, std::uint32_t packets) {
    // A generated chunk may turn out to be air.
    if (leaf.site->resident->chunk.is_air()) return;
    // This is eight roundings of the longest term, which exceeds the error of a position's sums and of `exact_cell`
    // together.
    error_ = 0x1p-21f * (rays_.farthest_from(leaf.corner) + 2 * kChunkSize * leaf.cell_size);
    if (kGoal != Goal::any) prefetch_bytes(leaf.sheer.data(), 0, static_cast<int>(leaf.sheer.size_bytes()));
    if (!march(leaf, packets)) visit_solids(leaf, packets);
    if constexpr (kGoal != Goal::any) {
      if (!leaf.sheer.empty()) {
        make_rays(packets);
        SheerCaster<Rays>(rays_, space_, leaf, hits_).cast(packets);
      }
    }
    if (HWY_LIKELY(leaf.non_solids == nullptr)) return;
    const std::uint64_t bricks = kGoal == Goal::any ? leaf.non_solids->model_bricks : leaf.non_solid_bricks;
    if (bricks != 0) visit_non_solids(leaf, bricks, packets);
  }

  /// Marches through the leaf's solid cells, or returns false if their patches serve better.
  HWY_INLINE bool march([[maybe_unused]] const ViewTree::Leaf& leaf, [[maybe_unused]] std::uint32_t packets) {
#if CAIRN_MARCHES
    if constexpr (!Rays::kReversed) {
      const float widest = leaf.cell_size * (1 / kWidestMarchedCell);
      if (rays_.squared_spacing(leaf.corner + kChunkSize / 2.0f * leaf.cell_size) < widest * widest) return false;
      const float error = error_ * leaf.per_cell;
      if (!course_.can_march(error)) return false;
      const ChunkColumns& columns = space_.tree->columns(leaf);
      if (!columns.is_regular) return false;
      if (rays_.octant().backward(1) != 0) {
        march_through<true>(leaf, columns, course_.along, error, packets);
      } else {
        march_through<false>(leaf, columns, course_.along, error, packets);
      }
      return true;
    }
#endif
    return false;
  }

#if CAIRN_MARCHES
  template <bool kFalls>
  HWY_NOINLINE HWY_FLATTEN void march_through(const ViewTree::Leaf& leaf, const ChunkColumns& columns, int along,
                                              float error, std::uint32_t packets) {
    March<kGoal, Rays, kFalls>(rays_, space_, leaf, columns, along, error, hits_).run(packets, made_);
  }
#endif

  /// Returns those of `bricks` that the tile's beam meets.
  HWY_INLINE std::uint64_t bricks_met(const ViewTree::Leaf& leaf, const BrickPlanes& planes, std::uint64_t bricks) {
    const std::uint64_t met =
        boxes_met(rays_, bricks, greatest_of_16(hits_.farthest[0]), [&](int axis, int number, int first) HWY_ATTR {
          return hn::MulAdd(load(planes[number][first]), splat(leaf.cell_size), splat(leaf.corner[axis]));
        });
    hits_.tests += std::popcount(met);
    return met;
  }

  HWY_INLINE void make_rays(std::uint32_t packets) {
    for (const int packet : SetBits(packets & ~made_)) rays_.make_rays(packet);
    made_ |= packets;
  }

  HWY_NOINLINE HWY_FLATTEN void visit_solids(const ViewTree::Leaf& leaf, std::uint32_t packets) {
    const ChunkSurface& surface = space_.tree->surface(leaf);
    const std::uint64_t met = bricks_met(leaf, surface.brick_planes, surface.bricks);
    if (met == 0) return;
    for (const int brick : SetBits(met)) prefetch_bytes(surface.solid.of(brick).data(), 0, 256);
    patches_.enter(leaf, error_);
    make_rays(packets);
    for (const int turn : SetBits(flip_bits(met, brick_flip_))) {
      const int brick = turn ^ brick_flip_;
      const std::uint32_t meeting = patches_.packets_in(surface.brick_planes, brick, made_);
      if (meeting == 0) continue;
      patches_.template visit_patches<Body::solid>(leaf, surface.solid, brick, meeting);
      if (surface.lowered != nullptr && (surface.lowered->bricks >> brick & 1) != 0)
        patches_.template visit_lowered<Body::solid>(leaf, *surface.lowered, brick, meeting);
    }
  }

  HWY_NOINLINE HWY_FLATTEN void visit_non_solids(const ViewTree::Leaf& leaf, std::uint64_t bricks,
                                                 std::uint32_t packets) {
    const NonSolids& own = *leaf.non_solids;
    const BrickPlanes& planes = leaf.fluids != nullptr ? leaf.fluids->brick_planes : own.brick_planes;
    const std::uint64_t met = bricks_met(leaf, planes, bricks);
    if (met == 0) return;
    patches_.enter(leaf, error_);
    make_rays(packets);
    for (const int turn : SetBits(flip_bits(met, brick_flip_))) {
      const int brick = turn ^ brick_flip_;
      const std::uint32_t meeting = patches_.packets_in(planes, brick, made_);
      if (meeting == 0) continue;
      if ((own.model_bricks >> brick & 1) != 0)
        ModelCaster<Rays>(rays_, space_, leaf, kGoal, hits_).cast(brick, meeting);
      if constexpr (kGoal != Goal::any) {
        if (leaf.fluids != nullptr) patches_.visit_fluids(leaf, brick, meeting);
        if ((own.clear.bricks >> brick & 1) != 0)
          patches_.template visit_patches<Body::clear>(leaf, own.clear, brick, meeting);
        if (own.lowered != nullptr && (own.lowered->bricks >> brick & 1) != 0)
          patches_.template visit_lowered<Body::clear>(leaf, *own.lowered, brick, meeting);
      }
    }
  }

  PatchCaster<kGoal, Rays> patches_;
  float error_ = 0;  ///< This bounds the rounding of a position in the current leaf.
  Rays& rays_;
  const Space& space_;
  TileHits& hits_;
  std::uint32_t made_ = 0;  ///< A bit for each packet whose rays have been generated.
  Course course_{};
  int morton_flip_;
  int brick_flip_;
};

}  // namespace cairn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
