// Turns the hits of a tile's rays into radiance. Compiled once for each target.

#if defined(CAIRN_RENDER_TILE_SHADER_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAIRN_RENDER_TILE_SHADER_INL
#undef CAIRN_RENDER_TILE_SHADER_INL
#else
#define CAIRN_RENDER_TILE_SHADER_INL
#endif

#include "render/debug_view.hpp"
#include "render/faces-inl.hpp"
#include "render/lamplight-inl.hpp"
#include "render/marched_faces-inl.hpp"
#include "render/point_lights-inl.hpp"
#include "render/sunlight-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cairn::HWY_NAMESPACE {

/// Gives the origins and directions of one sample of each pixel of a tile.
class CameraRays {
 public:
  HWY_INLINE CameraRays(const RayGenerator& camera, const TilePoints& points) : camera_(camera), points_(points) {}

  HWY_INLINE Floats origin(int axis, int ray) const {
    return camera_.parallel ? spread_from(camera_.origin, axis, ray) : splat(camera_.origin[axis]);
  }
  HWY_INLINE Floats direction(int axis, int ray) const {
    return camera_.parallel ? splat(camera_.forward[axis]) : spread_from(camera_.forward, axis, ray);
  }

  /// Returns the t at which the rays meet the ground, or infinity. The ground is endless, so parallel rays that start
  /// below it still meet it, at a negative t.
  HWY_INLINE Floats to_ground(float height, int ray) const {
    const Floats fall = hn::Neg(direction(1, ray));
    const Floats t = (origin(1, ray) - splat(height)) / hn::Max(fall, splat(kLeastComponent));
    const Floats nearest = splat(camera_.parallel ? -glsl::kFarthestGround : 0.0f);
    const Lanes meets = hn::And(fall > splat(0.0f), hn::And(t > nearest, t < splat(glsl::kFarthestGround)));
    return hn::IfThenElse(meets, t, splat(kInfinity));
  }

 private:
  HWY_INLINE Floats spread_from(glm::vec3 centre, int axis, int ray) const {
    return spread(centre[axis], camera_.right[axis], camera_.down[axis], points_.x(ray), points_.y(ray));
  }

  const RayGenerator& camera_;
  const TilePoints& points_;
};

class TileShader {
 public:
  TileShader(const Stage& stage, TileHits& hits)
      : stage_(stage),
        hits_(hits),
        camera_(stage.ray_generator),
        lighting_(stage.lighting),
        lit_(stage.shading == Shading::lit),
        has_local_light_(stage.lamps != nullptr || stage.lights != nullptr),
        is_transparent_(stage.backdrop.transparent != 0) {
    const auto samples = static_cast<float>(std::max<std::size_t>(stage.samples.size(), 1));
    pixel_size_[camera_.parallel ? 0 : 1] = glm::length(camera_.right) / std::sqrt(samples);
    if (has_local_light_) lamplight_ = direct_ = {};
    colors_ = {};
  }

  /// Sets `radiance` and `alpha` from the rays that were just traced. It shades their opaque hits, and then composites
  /// the transparent ones from back to front.
  void shade(const TilePoints& points) {
    const CameraRays rays(camera_, points);
    paint_sky(rays);
    const bool is_layered = !hits_.transparent_hits.empty();
    if (is_layered) sky_ = radiance;
    if (is_transparent_ || stage_.backdrop.ground_color != 0 || stage_.sky_map != nullptr || lighting_.disc_size != 0) {
      paint_backdrop(rays);
    }
    if (hits_.targets.size() > 1) {
      const std::uint32_t packets = packets_hit(hits_);
      find_colors(marched_.resolve(hits_, packets, lit_, stage_.debug != DebugView::none));
      marched_.write_colors(colors_);
      paint_faces(rays, packets, radiance);
    }
    if (is_layered) blend_layers(rays);
  }

  RayTriples radiance;  ///< It is premultiplied by `alpha`.
  PerRay<float> alpha;  ///< This is valid only on a transparent background.

 private:
  HWY_INLINE Lanes hit_lanes(int ray) const { return hn::RebindMask(kFloats, load(hits_.face[ray]) != splat(0u)); }
  HWY_INLINE Lanes ground_lanes(int ray) const { return load(to_ground_[ray]) < splat(kInfinity); }

  HWY_INLINE Triples unit_direction(const CameraRays& rays, int ray) const {
    const Floats per_length = splat(1.0f) / load(length_[ray]);
    return {rays.direction(0, ray) * per_length, rays.direction(1, ray) * per_length,
            rays.direction(2, ray) * per_length};
  }

  /// Sets `radiance` to the sky behind each ray, and `length_` to the ray's length.
  void paint_sky(const CameraRays& rays) {
    PerRay<float> upward;
    PerRay<float> sunward;
    for (int ray = 0; ray < kTileRays; ray += kLanes) {
      const Triples toward{rays.direction(0, ray), rays.direction(1, ray), rays.direction(2, ray)};
      const Floats length = hn::Sqrt(dot(toward, toward));
      const Floats per_length = splat(1.0f) / length;
      store(length, length_[ray]);
      store(toward[1] * per_length, upward[ray]);
      store(dot(toward, lighting_.sun_in_sky) * per_length, sunward[ray]);
    }
    for (int ray = 0; ray < kTileRays; ray += kLanes) {
      const Triples color = sky_radiance(lighting_, load(upward[ray]), load(sunward[ray]));
      for (int channel = 0; channel < 3; ++channel) store(color[channel], radiance[channel][ray]);
    }
  }

  /// Replaces the sky of the rays that hit no opaque voxel with what lies there.
  HWY_NOINLINE void paint_backdrop(const CameraRays& rays) {
    bool any_ground = false;
    for (int ray = 0; ray < kTileRays; ray += kLanes) {
      const Floats t =
          stage_.backdrop.ground_color != 0 ? rays.to_ground(stage_.backdrop.ground_height, ray) : splat(kInfinity);
      store(hn::IfThenElse(hit_lanes(ray), splat(kInfinity), t), to_ground_[ray]);
      store(hn::IfThenElseZero(hit_lanes(ray), splat(1.0f)), alpha[ray]);
      any_ground = any_ground || !hn::AllFalse(kFloats, ground_lanes(ray));
      const Lanes open = hn::Not(hn::Or(hit_lanes(ray), ground_lanes(ray)));
      if (is_transparent_) {
        for (auto& channel : radiance) store(hn::IfThenElseZero(hit_lanes(ray), load(channel[ray])), channel[ray]);
      } else if (!hn::AllFalse(kFloats, open)) {
        paint_open_sky(unit_direction(rays, ray), open, ray);
      }
    }
    if (!any_ground) return;
    if (lit_) {
      paint_lit_ground(rays);
    } else if (!is_transparent_) {
      const Triples color = linear_color(splat(stage_.backdrop.ground_color));
      for (int ray = 0; ray < kTileRays; ray += kLanes) {
        for (int channel = 0; channel < 3; ++channel)
          store_if(ground_lanes(ray), color[channel], radiance[channel][ray]);
      }
    }
  }

  HWY_INLINE void paint_open_sky(const Triples& direction, Lanes open, int ray) {
    if (lighting_.disc_size != 0) {
      const Triples bodies = celestial_radiance(lighting_, direction);
      for (int channel = 0; channel < 3; ++channel) {
        store(load(radiance[channel][ray]) + hn::IfThenElseZero(open, bodies[channel]), radiance[channel][ray]);
      }
    }
    if (stage_.sky_map == nullptr) return;
    std::array<Aligned<float, kPacketRays>, 3> toward;
    for (int axis = 0; axis < 3; ++axis) store(direction[axis], toward[axis][0]);
    for (const int lane : SetBits(bits_of(open))) {
      const glm::vec3 seen = glsl::sky_map_radiance(stage_.sky_map->view(), stage_.sky_map->texels().data(),
                                                    {toward[0][lane], toward[1][lane], toward[2][lane]});
      for (int channel = 0; channel < 3; ++channel) radiance[channel][ray + lane] = seen[channel];
    }
  }

  void paint_lit_ground(const CameraRays& rays) {
    const Words up = splat(stage_.world.normals[static_cast<int>(Face::positive_y)]);
    for (int ray = 0; ray < kTileRays; ray += kLanes) store_if(ground_lanes(ray), up, hits_.normal[ray]);
    light_points<true>(rays, kAllPackets);
    PerRay<float> visibility;
    visibility.fill(1);
    if (stage_.contact_map != nullptr) {
      const glsl::ContactMapView map = stage_.contact_map->view(camera_.anchor);
      for (int ray = 0; ray < kTileRays; ++ray) {
        visibility[ray] = glsl::ground_visibility(map, stage_.contact_map->texels().data(),
                                                  {points_.positions[0][ray], points_.positions[2][ray]});
      }
    }
    const Triples albedo = linear_color(splat(stage_.backdrop.ground_color));
    for (int ray = 0; ray < kTileRays; ray += kLanes) {
      const Floats length = hn::IfThenElseZero(ground_lanes(ray), load(to_ground_[ray]) * load(length_[ray]));
      const Floats transmittance = haze_transmittance(lighting_, length);
      if (is_transparent_) {
        const Floats shadow = shadow_opacity(lighting_, sunlight_.cosine(ray), load(visibility[ray]));
        store_if(ground_lanes(ray), shadow * transmittance, alpha[ray]);
        continue;
      }
      const Triples color = lit_color(splat(0.0f), albedo, load(visibility[ray]), ray);
      for (int channel = 0; channel < 3; ++channel) {
        float& sample = radiance[channel][ray];
        store_if(ground_lanes(ray), mix(load(sample), color[channel], transmittance), sample);
      }
    }
  }

  /// Finds the light that falls on each hit, or on the ground, in `packets`.
  template <bool kOnGround>
  HWY_INLINE void light_points(const CameraRays& rays, std::uint32_t packets) {
    const float reach = camera_.parallel ? glm::length(camera_.spread(camera_.offset(0, 0, {0, 0}))) : 0;
    const glm::vec3 sun = lighting_.sunlight != glm::vec3(0) ? lighting_.sun : glm::vec3(0);
    for (const int ray : VectorsOf(packets)) {
      const Triples normal = unpack_normal(load(hits_.normal[ray]));
      const Lanes hit = kOnGround ? ground_lanes(ray) : hit_lanes(ray);
      // The point moves back along the view ray and off the face, each by more than the rounding error, to avoid
      // shadow acne.
      const Floats depth = hn::IfThenElseZero(hit, load(kOnGround ? to_ground_[ray] : hits_.depth[ray]));
      const Floats margin = hn::MulAdd(hn::Abs(depth) + splat(reach), splat(0x1p-19f), splat(0x1p-16f));
      Triples start;
      for (int axis = 0; axis < 3; ++axis) {
        const Floats point = hn::MulAdd(depth - margin, rays.direction(axis, ray), rays.origin(axis, ray));
        start[axis] = hn::MulAdd(margin, normal[axis], point);
      }
      sunlight_.aim(ray, start, hn::IfThenElseZero(hit, dot(normal, sun)));
      if (!kOnGround && !has_local_light_) continue;
      for (int axis = 0; axis < 3; ++axis) store(start[axis], points_.positions[axis][ray]);
      store(hn::IfThenElseZero(hit, splat(1.0f)), points_.present[ray]);
      const Lanes is_dim = kOnGround ? hit : hn::And(hit, faces_.emission(finishes_, ray) < splat(1.0f));
      store(hn::IfThenElseZero(is_dim, splat(1.0f)), points_.takes_lamplight[ray]);
    }
    sunlight_.cast_shadows(stage_, hits_, packets);
    if (has_local_light_ && !(kOnGround && is_transparent_)) gather_local_light();
  }

  HWY_NOINLINE void gather_local_light() {
    if (has_lamplight_) lamplight_ = {};
    if (has_direct_) direct_ = {};
    has_lamplight_ = stage_.lamps != nullptr && lamps_.gather(stage_, points_, hits_, lamplight_);
    has_direct_ = stage_.lights != nullptr && lights_.gather(stage_, points_, hits_, direct_);
  }

  /// Returns the radiance of the surfaces that `light_points` has just lit.
  HWY_INLINE Triples lit_color(Floats emission, const Triples& albedo, Floats visibility, int ray) const {
    Triples color = surface_radiance(lighting_, emission, albedo, unpack_normal(load(hits_.normal[ray])),
                                     sunlight_.cosine(ray), visibility);
    if (!has_lamplight_ && !has_direct_) return color;
    const Triples local = local_radiance(emission, albedo, load(lamplight_, ray), load(direct_, ray), visibility);
    return {color[0] + local[0], color[1] + local[1], color[2] + local[2]};
  }

  /// Sets `light` to the unlit colours in `colors_`. It leaves the rays that miss unchanged.
  void paint_flat_faces(std::uint32_t packets, RayTriples& light) {
    for (const int ray : VectorsOf(packets)) {
      const Triples color = linear_color(load(colors_[ray]));
      for (int channel = 0; channel < 3; ++channel) store_if(hit_lanes(ray), color[channel], light[channel][ray]);
    }
  }

  /// Sets `light` to the radiance of the faces. Haze takes the colour of the sky, which `light` holds on entry. The
  /// loops are short so that the processor can overlap many rays.
  void paint_lit_faces(std::uint32_t packets, RayTriples& light) {
    PerRay<float> visibility;
    for (const int ray : VectorsOf(packets)) {
      const Words face = load(hits_.face[ray]);
      const Floats u = clamp01(load(hits_.u[ray]) - field(face, 0, 7));
      const Floats v = clamp01(load(hits_.v[ray]) - field(face, 3, 7));
      store(ambient_visibility(load(colors_[ray]), u, v), visibility[ray]);
      store(haze_transmittance(lighting_, load(hits_.depth[ray]) * load(length_[ray])), transmittance_[ray]);
    }
    for (const int ray : VectorsOf(packets)) {
      const Triples color =
          lit_color(faces_.emission(finishes_, ray), linear_color(load(colors_[ray])), load(visibility[ray]), ray);
      for (int channel = 0; channel < 3; ++channel) {
        float& sample = light[channel][ray];
        store_if(hit_lanes(ray), mix(load(sample), color[channel], load(transmittance_[ray])), sample);
      }
    }
  }

  void find_colors(std::uint32_t packets) {
    faces_.resolve(hits_, packets, lit_);
    faces_.gather_colors(hits_, packets, colors_);
    if (!faces_.all_plain()) faces_.gather_finishes(hits_, packets, pixel_size_, colors_, finishes_);
  }

  /// `packets` are those that have hits.
  void paint_faces(const CameraRays& rays, std::uint32_t packets, RayTriples& light) {
    if (stage_.debug != DebugView::none) recolor_for(stage_.debug, hits_, colors_);
    if (!lit_) {
      paint_flat_faces(packets, light);
      return;
    }
    light_points<false>(rays, has_local_light_ ? kAllPackets : packets);
    paint_lit_faces(packets, light);
  }

  /// Composites `color` over the tile with the opacity `share`.
  HWY_INLINE void cover(Lanes lanes, const Triples& color, Floats share, int ray) {
    for (int channel = 0; channel < 3; ++channel) {
      store_if(lanes, mix(load(radiance[channel][ray]), color[channel], share), radiance[channel][ray]);
    }
    if (is_transparent_) store_if(lanes, mix(load(alpha[ray]), splat(1.0f), share), alpha[ray]);
  }

  void blend_layers(const CameraRays& rays) {
    peeler_.start(hits_);
    PerRay<float> gap;
    while (const std::uint32_t packets = peeler_.peel(hits_, gap)) {
      RayTriples layer;
      for (const int ray : VectorsOf(packets)) {
        for (int channel = 0; channel < 3; ++channel) store(load(sky_[channel][ray]), layer[channel][ray]);
      }
      find_colors(packets);
      paint_faces(rays, packets, layer);
      for (const int ray : VectorsOf(packets)) {
        const Words finish = load(finishes_[ray]);
        cover(hit_lanes(ray), load(layer, ray),
              layer_weight(finish, lit_ ? load(gap[ray]) * load(length_[ray]) : splat(0.0f)), ray);
        const Lanes water =
            hn::And(hit_lanes(ray), hn::RebindMask(kFloats, hn::TestBit(finish, splat(1u << kReflectsShift))));
        if (!lit_ || hn::AllFalse(kFloats, water)) continue;
        const Triples direction = unit_direction(rays, ray);
        const Triples normal = unpack_normal(load(hits_.normal[ray]));
        cover(water, water_reflection(lighting_, direction, normal, sunlight_.cosine(ray)),
              water_reflectance(direction, normal) * load(transmittance_[ray]), ray);
      }
    }
  }

  Sunlight sunlight_;
  TilePointLights lights_;
  ShadedPoints points_;
  RayTriples sky_;
  RayTriples lamplight_;
  RayTriples direct_;
  PerRay<float> length_;
  PerRay<float> to_ground_;  ///< This is infinity for the rays that do not end on the ground.
  PerRay<float> transmittance_;
  PerRay<std::uint32_t> colors_;
  PerRay<std::uint32_t> finishes_;
  LayerPeeler peeler_;
  TileFaces faces_;
  MarchedFaces marched_;
  TileLamplight lamps_;
  const Stage& stage_;
  TileHits& hits_;
  const RayGenerator camera_;  // These are copies, so the compiler knows that no store aliases them.
  const Lighting lighting_;
  glm::vec2 pixel_size_{};  ///< The argument of that name for `gather_finishes`.
  bool lit_;
  bool has_local_light_;
  bool is_transparent_;
  // Where one of these is false, its light is all 0.
  bool has_lamplight_ = false;
  bool has_direct_ = false;
};

}  // namespace cairn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
