// Intersects a tile's rays with the block models of one brick. Compiled once for each target.

#if defined(CAIRN_RENDER_MODELS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAIRN_RENDER_MODELS_INL
#undef CAIRN_RENDER_MODELS_INL
#else
#define CAIRN_RENDER_MODELS_INL
#endif

#include "render/beams-inl.hpp"
#include "render/transparent_hits-inl.hpp"
#include "view/face_color.hpp"

HWY_BEFORE_NAMESPACE();
namespace cairn::HWY_NAMESPACE {

/// These map a bit in one word of a brick's mask to its cell's coordinates.
inline constexpr auto kCellX = tabulate<64>([](int bit) { return bit >> 3; }, 1);
inline constexpr auto kCellY = tabulate<64>([](int bit) { return bit & 7; }, 1);

/// Performs the alpha test: returns the lanes in which the texture is opaque at these coordinates of a quad's plane.
HWY_INLINE Lanes is_filled(const ModelQuad& quad, Floats u, Floats v) {
  const Image& image = quad.texture->image();
  const glm::mat3x2& m = quad.plane.to_texture;
  const auto inside = [&](Floats value, int axis) HWY_ATTR {
    return hn::Min(hn::Max(value, splat(quad.plane.low[axis] + kModelTolerance)),
                   splat(quad.plane.high[axis] - kModelTolerance));
  };
  const auto texel = [&](int axis, int size) HWY_ATTR {
    const Floats at = inside(u, 0) * splat(m[0][axis]) + inside(v, 1) * splat(m[1][axis]) + splat(m[2][axis]);
    const Ints number = hn::ConvertTo(kInts, (at - hn::Floor(at)) * splat(static_cast<float>(size)));
    return hn::Max(hn::Min(number, splat(size - 1)), splat(0));
  };
  const Ints place = hn::Mul(texel(1, image.size.height), splat(image.size.width)) + texel(0, image.size.width);
  // Alpha is the top byte, so its top bit is the sign.
  const Ints pixels = hn::GatherIndex(kInts, reinterpret_cast<const std::int32_t*>(image.pixels.data()), place);
  return hn::RebindMask(kFloats, pixels < splat(0));
}

/// Models exist only at full detail, so cells are one unit wide.
template <typename Rays>
class ModelCaster {
 public:
  HWY_INLINE ModelCaster(const Rays& rays, const Space& space, const ViewTree::Leaf& leaf, Goal goal, TileHits& hits)
      : rays_(rays), space_(space), leaf_(leaf), hits_(hits), for_shadow_(goal == Goal::any) {}

  /// Visits the brick's models from front to back. `make_rays` must have been called for `packets`.
  HWY_NOINLINE HWY_FLATTEN void cast(int brick, std::uint32_t packets) {
    const BrickMask& cells = leaf_.non_solids->models_in(brick);
    const Brick voxels = leaf_.site->resident->chunk.brick(brick);
    const Vec3i first = child_position(brick) * kBrickSize;
    const glm::vec3 corner = leaf_.corner + glm::vec3(first);
    const Octant octant = rays_.octant();
    const int flip = 56 * octant.backward(0) | 7 * octant.backward(1);
    for (int step = 0; step < kBrickSize; ++step) {
      const int z = step ^ 7 * octant.backward(2);
      if (cells.words[z] == 0) continue;
      const auto plane = [&](int axis, int number, int bit) HWY_ATTR {
        const Floats start = splat(corner[axis] + (number >= 3 ? 1.0f : 0.0f));
        if (axis == 2) return start + splat(static_cast<float>(z));
        return start + load(axis == 0 ? kCellX[bit] : kCellY[bit]);
      };
      const std::uint64_t met = boxes_met(rays_, cells.words[z], greatest_of_16(hits_.farthest[0]), plane);
      for (const int turn : SetBits(flip_bits(met, flip))) {
        const int cell = 64 * z + (turn ^ flip);
        visit_cell(voxels, first + cell_position(cell), packets);
      }
    }
  }

 private:
  HWY_INLINE void visit_cell(const Brick& voxels, Vec3i cell, std::uint32_t packets) {
    corner_ = leaf_.corner + glm::vec3(cell);
    packets &= packets_meeting(rays_, hits_, [&](int axis, int number) HWY_ATTR {
      return rays_.shifted(axis, corner_[axis] + (number >= 3 ? 1.0f : 0.0f));
    });
    if (packets == 0) return;
    const RenderMaterial& material = space_.tree->render_materials().of(voxels.at(cell_number(cell)).material_id());
    if (for_shadow_ && !material.casts_shadow) return;
    const BlockModel& model = material.variants[material.variant_at(leaf_.place.index * kChunkSize + cell)];
    packets = with_a_ray_meeting(rays_, hits_, packets, [&](int axis, int number) HWY_ATTR {
      return corner_[axis] + (number >= 3 ? model.high()[axis] : model.low()[axis]);
    });
    if (packets == 0) return;

    // Back faces are culled for the whole octant at once.
    unsigned away = 0;
    for (int axis = 0; axis < 3; ++axis) away |= 2u >> side_met(rays_, axis) << (2 * axis);
    const unsigned hidden = material.has_inner_faces ? hidden_sides(*space_.tree, leaf_, cell) : 0;
    const auto among = [](unsigned sides, std::optional<Face> side)
                           HWY_ATTR { return side && (sides >> static_cast<int>(*side) & 1) != 0; };
    for (const ModelQuad& quad : model.quads()) {
      if (among(away, quad.plane.facing) || among(hidden, quad.cull) || (for_shadow_ && !quad.casts_shadow())) continue;
      test_quad({.space = &space_, .leaf = &leaf_, .quad = &quad, .material = &material, .cell = cell}, packets);
    }
    update_farthest(hits_, packets);
  }

  struct Meeting {
    Lanes hit;
    Floats t;
    Floats u;
    Floats v;
  };

  HWY_INLINE Meeting meet(const ModelQuad& quad, int ray) const {
    const QuadPlane& plane = quad.plane;
    Triples origin;
    Triples direction;
    for (int axis = 0; axis < 3; ++axis) {
      origin[axis] = rays_.origin(axis, ray) - splat(corner_[axis]);
      direction[axis] = rays_.direction(axis, ray);
    }
    Meeting meeting;
    const Floats approach = dot(direction, plane.normal);
    if (plane.facing) {
      // This is the same formula as for a patch, so that a quad on a cell's boundary ties exactly with the water there.
      const int axis = static_cast<int>(*plane.facing) / 2;
      meeting.t = (splat(corner_[axis] + quad.corners[0][axis]) - rays_.origin(axis, ray)) * rays_.inverse(axis, ray);
    } else {
      meeting.t = (splat(plane.offset) - dot(origin, plane.normal)) / approach;
    }
    // Of two quads in one plane, the later wins.
    const Lanes ahead = hn::And(meeting.t > splat(kNearestHit<Rays>), meeting.t <= load(hits_.depth[ray]));
    meeting.hit = hn::And(ahead, Rays::kReversed ? approach > splat(0.0f) : approach < splat(0.0f));
    if (hn::AllFalse(kFloats, meeting.hit)) return meeting;

    Triples point;
    Floats reach = splat(0.0f);
    for (int axis = 0; axis < 3; ++axis) {
      point[axis] = hn::MulAdd(meeting.t, direction[axis], origin[axis]);
      reach = hn::Max(reach, hn::Abs(point[axis] - splat(0.5f)));
    }
    meeting.u = dot(point, plane.u_axis);
    meeting.v = dot(point, plane.v_axis);
    // Quads overlap by the rounding error of the point, so no ray slips between two. Parts outside the cell are
    // clipped.
    const Floats slack = (hn::Abs(origin[0]) + hn::Abs(origin[1]) + hn::Abs(origin[2]) + splat(4.0f)) * splat(0x1p-21f);
    const Floats outside = hn::Max(hn::Max(splat(plane.low.x) - meeting.u, meeting.u - splat(plane.high.x)),
                                   hn::Max(splat(plane.low.y) - meeting.v, meeting.v - splat(plane.high.y)));
    meeting.hit = hn::And(meeting.hit, hn::Max(outside, reach - splat(0.5f)) <= slack);
    if (quad.coverage == Coverage::cutout && !hn::AllFalse(kFloats, meeting.hit)) {
      meeting.hit = hn::And(meeting.hit, is_filled(quad, meeting.u, meeting.v));
    }
    return meeting;
  }

  HWY_INLINE void test_quad(const Target& target, std::uint32_t packets) {
    const ModelQuad& quad = *target.quad;
    const auto face = static_cast<std::uint32_t>(hits_.targets.size() * 64);
    std::uint32_t normal = 0;
    for (const int packet : SetBits(packets)) {
      for (int ray = packet * kPacketRays; ray < (packet + 1) * kPacketRays; ray += kLanes) {
        const Meeting meeting = meet(quad, ray);
        if (hn::AllFalse(kFloats, meeting.hit)) continue;
        if (for_shadow_) {
          store_if(meeting.hit, splat(0.0f), hits_.depth[ray]);
          continue;
        }
        if (normal == 0) {
          hits_.targets.push_back(target);
          normal = space_.packed_normal(quad.shaded ? quad.plane.normal : glm::vec3(0, 1, 0));
        }
        const VectorHit found{meeting.hit, meeting.t, splat(face), meeting.u, meeting.v, normal};
        if (quad.coverage == Coverage::translucent) {
          add_transparent_hit(found, ray, hits_);
        } else {
          stop_at(found, ray, hits_);
        }
      }
    }
  }

  const Rays& rays_;
  const Space& space_;
  const ViewTree::Leaf& leaf_;
  TileHits& hits_;
  bool for_shadow_;
  glm::vec3 corner_{};  ///< The corner of the current cell.
};

}  // namespace cairn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
