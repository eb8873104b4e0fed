// Draws tiles: it traces camera rays, looks up faces, traces shadow rays, shades, and develops the film. Highway
// compiles it for each target and picks one at run time.

#include <cstring>

#include "render/debug_view.hpp"
#include "render/stage.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/tile_kernel.cpp"
#include <hwy/foreach_target.h>

#include "render/cast-inl.hpp"
#include "render/faces-inl.hpp"
#include "render/film-inl.hpp"
#include "render/shade-inl.hpp"
#include "render/sunlight-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cairn::HWY_NAMESPACE {
namespace {

class TilePainter {
 public:
  TilePainter(const Stage& stage, std::span<std::uint64_t> pixels_by_tier)
      : stage_(stage), camera_(stage.ray_generator), lighting_(stage.lighting), pixels_by_tier_(pixels_by_tier) {
    constexpr std::size_t kUsualTargets = 256;
    hits_.targets.reserve(kUsualTargets);
    // Lanes that miss are shaded too before they are discarded, so their inputs must be initialised.
    hits_.u = hits_.v = {};
    hits_.normal = {};
    if (!camera_.parallel) around_eye_ = target_around(stage, camera_.origin);
    const auto samples = static_cast<float>(std::max<std::size_t>(stage.samples.size(), 1));
    pixel_size_[camera_.parallel ? 0 : 1] = glm::length(camera_.right) / std::sqrt(samples);
  }

  void draw(glm::ivec2 corner) {
    corner_ = corner;
    size_ = glm::min(glm::ivec2(camera_.size.width, camera_.size.height) - corner, kTileSize);
    prefetch(stage_.image);
    prefetch(stage_.depth);
    const bool lit = stage_.image != nullptr && stage_.shading == Shading::lit;
    const bool centre_only = stage_.samples.empty();

    const TilePoints centres(camera_, corner, {0.5f, 0.5f});
    cast_view(centres, lit && centre_only);
    const bool blended = !hits_.transparent_hits.empty();
    count_tiers(blended ? first_.face : hits_.face);
    if (stage_.depth != nullptr) write_depth(blended ? first_.depth : hits_.depth);
    if (stage_.image == nullptr) return;
    if (centre_only || stage_.debug == DebugView::cost) {
      const std::uint32_t tests = hits_.tests;
      shade(centres, lit);
      if (stage_.debug == DebugView::cost) paint_heat(heat_of(tests));
      write_image(sample_);
      return;
    }

    Light mean{};
    const Floats share = splat(1 / static_cast<float>(stage_.samples.size()));
    for (const glm::vec2 within : stage_.samples) {
      const TilePoints points(camera_, corner, within);
      cast_view(points, lit);
      shade(points, lit);
      for (int channel = 0; channel < 3; ++channel) {
        for (int ray = 0; ray < kTileRays; ray += kLanes) {
          store(hn::MulAdd(load(sample_[channel][ray]), share, load(mean[channel][ray])), mean[channel][ray]);
        }
      }
    }
    write_image(mean);
  }

 private:
  using Light = std::array<PerRay<float>, 3>;

  HWY_INLINE Floats spread_from(glm::vec3 centre, int axis, const TilePoints& points, int ray) const {
    return spread(centre[axis], camera_.right[axis], camera_.down[axis], points.x(ray), points.y(ray));
  }
  HWY_INLINE Floats origin(int axis, const TilePoints& points, int ray) const {
    return camera_.parallel ? spread_from(camera_.origin, axis, points, ray) : splat(camera_.origin[axis]);
  }
  HWY_INLINE Floats direction(int axis, const TilePoints& points, int ray) const {
    return camera_.parallel ? splat(camera_.forward[axis]) : spread_from(camera_.forward, axis, points, ray);
  }
  HWY_INLINE Lanes hit_lanes(int ray) const { return hn::RebindMask(kFloats, load(hits_.face[ray]) != splat(0u)); }
  HWY_INLINE bool any_hit() const { return hits_.targets.size() > 1; }

  /// Records that the active `lanes`, from `ray` on, start inside the last target.
  void start_inside(int ray, Lanes lanes) {
    const Floats zero = splat(0.0f);
    const Words face = splat(static_cast<std::uint32_t>(64 * (hits_.targets.size() - 1)));
    const VectorHit found{hn::And(lanes, load(hits_.depth[ray]) > zero), zero, face, zero, zero, 0};
    if (hits_.targets.back().inside.a < 255) {
      add_transparent_hit(found, ray, hits_);
    } else {
      stop_at(found, ray, hits_);
    }
    update_farthest(hits_, ray / kPacketRays);
  }

  /// Activates every ray that lies within the image.
  HWY_INLINE void clear_hits() {
    hits_.targets.resize(1);
    hits_.transparent_hits.clear();
    hits_.tests = 0;
    const glm::vec2 size(size_);
    for (int ray = 0; ray < kTileRays; ray += kLanes) {
      const Lanes shown = hn::And(load(kRayX[ray]) < splat(size.x), load(kRayY[ray]) < splat(size.y));
      store(hn::IfThenElseZero(shown, splat(kInfinity)), hits_.depth[ray]);
      store(splat(0u), hits_.face[ray]);
    }
    for (int p = 0; p < kTilePackets; p += kLanes) {
      const Lanes shown = hn::And(load(kPacketX[p]) < splat(size.x), load(kPacketY[p]) < splat(size.y));
      store(hn::IfThenElseZero(shown, splat(kInfinity)), hits_.farthest[p]);
    }
  }

  void cast_view(const TilePoints& points, bool lit) {
    clear_hits();
    if (around_eye_) {
      hits_.targets.push_back(*around_eye_);
      for (int ray = 0; ray < kTileRays; ray += kLanes) start_inside(ray, lanes_of(~0u));
    }
    if (camera_.parallel) {
      cast_parallel_view(points);
    } else if (lit || stage_.textured || stage_.debug != DebugView::none) {
      cast<Goal::nearest_point, FanRays>(stage_, {&camera_, points}, hits_);
    } else {
      cast<Goal::nearest, FanRays>(stage_, {&camera_, points}, hits_);
    }
    if (!hits_.transparent_hits.empty()) first_.find(hits_);
  }

  void cast_parallel_view(const TilePoints& points) {
    auto& origins = parallel_.origins;
    for (int ray = 0; ray < kTileRays; ray += kLanes) {
      for (int axis = 0; axis < 3; ++axis) store(origin(axis, points, ray), origins[axis][ray]);
    }
    for (int ray = 0; ray < kTileRays && !stage_.around_eye.empty(); ++ray) {
      const auto target = target_around(stage_, {origins[0][ray], origins[1][ray], origins[2][ray]});
      if (!target) continue;
      hits_.targets.push_back(*target);
      start_inside(ray - ray % kLanes, lanes_of(1u << ray % kLanes));
    }
    parallel_.direction = camera_.forward;
    parallel_.bound(hits_);
    cast<Goal::nearest_point, ParallelRays>(stage_, parallel_, hits_);
  }

  void count_tiers(const PerRay<std::uint32_t>& faces) {
    if (!any_hit()) return;
    const std::uint8_t tier = hits_.targets[1].tier;
    if (std::ranges::all_of(std::span(hits_.targets).subspan(1), [&](const Target& t) { return t.tier == tier; })) {
      std::size_t count = 0;
      for (int ray = 0; ray < kTileRays; ray += kLanes) count += hn::CountTrue(kWords, load(faces[ray]) != splat(0u));
      pixels_by_tier_[tier] += count;
      return;
    }
    for (const std::uint32_t face : faces) pixels_by_tier_[hits_.targets[face / 64].tier] += face != 0 ? 1 : 0;
  }

  /// Starts a shadow ray just in front of each hit.
  void aim_at_sun(const TilePoints& points) {
    const float reach = camera_.parallel ? glm::length(camera_.spread(camera_.offset(0, 0, {0, 0}))) : 0;
    for (int ray = 0; ray < kTileRays; ray += kLanes) {
      const Triples normal = unpack_normal(load(hits_.normal[ray]));
      const Lanes hit = hit_lanes(ray);
      // The origin moves back along the view ray and off the face, each by more than the rounding error, to avoid
      // shadow acne.
      const Floats depth = hn::IfThenElseZero(hit, load(hits_.depth[ray]));
      const Floats margin = hn::MulAdd(depth + splat(reach), splat(0x1p-19f), splat(0x1p-16f));
      Triples start;
      for (int axis = 0; axis < 3; ++axis) {
        const Floats point = hn::MulAdd(depth - margin, direction(axis, points, ray), origin(axis, points, ray));
        start[axis] = hn::MulAdd(margin, normal[axis], point);
      }
      sunlight_.aim(ray, start, hn::IfThenElseZero(hit, dot(normal, lighting_.sun)));
    }
  }

  /// Sets `sample_` to the sky behind each ray, and `length_` to the ray's length.
  void paint_sky(const TilePoints& points) {
    PerRay<float> upward;
    PerRay<float> sunward;
    for (int ray = 0; ray < kTileRays; ray += kLanes) {
      const Triples toward{direction(0, points, ray), direction(1, points, ray), direction(2, points, ray)};
      const Floats length = hn::Sqrt(dot(toward, toward));
      const Floats per_length = splat(1.0f) / length;
      store(length, length_[ray]);
      store(toward[1] * per_length, upward[ray]);
      store(dot(toward, lighting_.sun) * per_length, sunward[ray]);
    }
    for (int ray = 0; ray < kTileRays; ray += kLanes) {
      const Triples color = sky_radiance(lighting_, load(upward[ray]), load(sunward[ray]));
      for (int channel = 0; channel < 3; ++channel) store(color[channel], sample_[channel][ray]);
    }
  }

  /// Sets `light` to the unlit colours in `colors_`. It leaves the rays that miss unchanged.
  void paint_flat_faces(Light& light) {
    for (int ray = 0; ray < kTileRays; ray += kLanes) {
      const Triples color = linear_color(load(colors_[ray]));
      for (int channel = 0; channel < 3; ++channel) store_if(hit_lanes(ray), color[channel], light[channel][ray]);
    }
  }

  /// Sets `light` to the radiance of the faces. Haze takes the colour of the sky, which `light` holds on entry. The
  /// loops are short so that the processor can overlap many rays.
  void paint_lit_faces(Light& light) {
    PerRay<float> visibility;
    PerRay<float> transmittance;
    for (int ray = 0; ray < kTileRays; ray += kLanes) {
      const Words face = load(hits_.face[ray]);
      const Floats u = clamp01(load(hits_.u[ray]) - field(face, 0, 7));
      const Floats v = clamp01(load(hits_.v[ray]) - field(face, 3, 7));
      store(ambient_visibility(load(colors_[ray]), u, v), visibility[ray]);
      store(haze_transmittance(lighting_, load(hits_.depth[ray]) * load(length_[ray])), transmittance[ray]);
    }
    for (int ray = 0; ray < kTileRays; ray += kLanes) {
      const Triples albedo = linear_color(load(colors_[ray]));
      const Triples color =
          surface_radiance(lighting_, faces_.emission(finishes_, ray), albedo, unpack_normal(load(hits_.normal[ray])),
                           sunlight_.cosine(ray), load(visibility[ray]));
      for (int channel = 0; channel < 3; ++channel) {
        float& sample = light[channel][ray];
        store_if(hit_lanes(ray), mix(load(sample), color[channel], load(transmittance[ray])), sample);
      }
    }
  }

  void paint_faces(const TilePoints& points, bool lit, Light& light) {
    faces_.resolve(hits_, lit);
    faces_.gather_colors(hits_, colors_);
    if (!faces_.all_plain()) faces_.gather_finishes(hits_, pixel_size_, colors_, finishes_);
    if (stage_.debug != DebugView::none) recolor_for(stage_.debug, hits_, colors_);
    if (!lit) {
      paint_flat_faces(light);
      return;
    }
    aim_at_sun(points);
    sunlight_.cast_shadows(stage_, hits_);
    paint_lit_faces(light);
  }

  /// Sets `sample_` to the radiance along the rays that were just traced. It shades their opaque hits, and then
  /// composites the transparent ones from back to front.
  void shade(const TilePoints& points, bool lit) {
    paint_sky(points);
    if (!any_hit()) return;
    if (hits_.transparent_hits.empty()) {
      paint_faces(points, lit, sample_);
      return;
    }
    const Light sky = sample_;
    paint_faces(points, lit, sample_);
    for (PerRay<float> gap; peel_layer(hits_, gap);) {
      Light transparent = sky;
      paint_faces(points, lit, transparent);
      for (int ray = 0; ray < kTileRays; ray += kLanes) {
        const Floats share =
            layer_weight(load(finishes_[ray]), lit ? load(gap[ray]) * load(length_[ray]) : splat(0.0f));
        for (int channel = 0; channel < 3; ++channel) {
          float& sample = sample_[channel][ray];
          store_if(hit_lanes(ray), mix(load(sample), load(transparent[channel][ray]), share), sample);
        }
      }
    }
  }

  /// Paints the heat map, and keeps enough of the brightness to recognise the scene.
  void paint_heat(glm::vec3 heat) {
    for (int ray = 0; ray < kTileRays; ray += kLanes) {
      const Floats brightness = hn::MulAdd(load(sample_[1][ray]), splat(0.7f), splat(0.3f));
      for (int channel = 0; channel < 3; ++channel) store(brightness * splat(heat[channel]), sample_[channel][ray]);
    }
  }

  void write_depth(const PerRay<float>& from_origins) {
    PerRay<float> depth;
    for (int ray = 0; ray < kTileRays; ray += kLanes) {
      store(load(from_origins[ray]) + splat(camera_.start_depth), depth[ray]);
    }
    write(depth, stage_.depth);
  }

  /// Develops the tile's radiance into pixels.
  void write_image(const Light& light) {
    const Film film = stage_.film;
    PerRay<std::uint32_t> pixels;
    for (int ray = 0; ray < kTileRays; ray += kLanes) {
      store(encode(film, {load(light[0][ray]), load(light[1][ray]), load(light[2][ray])}), pixels[ray]);
    }
    write(pixels, stage_.image);
    if (HWY_UNLIKELY(stage_.radiance != nullptr)) write_radiance(light);
  }

  HWY_NOINLINE void write_radiance(const Light& light) const {
    const std::ptrdiff_t width = camera_.size.width;
    for (int ray = 0; ray < kTileRays; ++ray) {
      if (ray_x(ray) >= size_.x || ray_y(ray) >= size_.y) continue;
      stage_.radiance[(corner_.y + ray_y(ray)) * width + corner_.x + ray_x(ray)] = {light[0][ray], light[1][ray],
                                                                                    light[2][ray]};
    }
  }

  /// Prefetches the tile's part of an output, if it is wanted, so that it is in the cache when it is written.
  template <typename T>
  HWY_INLINE void prefetch(const T* picture) const {
    if (picture == nullptr) return;
    for (std::ptrdiff_t y = corner_.y; y < corner_.y + size_.y; ++y) {
      __builtin_prefetch(&picture[y * camera_.size.width + corner_.x + size_.x - 1], 1);
    }
  }

  /// Copies a value for each ray to its pixel.
  template <typename From, typename To>
  HWY_INLINE void write(const PerRay<From>& values, To* picture) const {
    static_assert(sizeof(From) == sizeof(To));
    const std::ptrdiff_t width = camera_.size.width;
    const int columns = size_.x;
    const int rows = size_.y;
    To* row = picture + corner_.y * width + corner_.x;
    for (int y = 0; y < rows; ++y, row += width) {
      const From* packets = &values[y / kPacketSize * 4 * kPacketRays + y % kPacketSize * kPacketSize];
      if (HWY_LIKELY(columns == kTileSize)) {
        for (std::ptrdiff_t x = 0; x < kTileSize; x += kPacketSize)
          hwy::CopyBytes<sizeof(To) * kPacketSize>(&packets[4 * x], &row[x]);
      } else {
        for (int x = 0; x < columns; ++x)
          row[x] = std::bit_cast<To>(packets[x / kPacketSize * kPacketRays + x % kPacketSize]);
      }
    }
  }

  TileHits hits_;
  Sunlight sunlight_;
  ParallelRays::Source parallel_;
  FirstHits first_;
  PerRay<float> length_;
  PerRay<std::uint32_t> colors_;
  PerRay<std::uint32_t> finishes_;
  Light sample_;
  TileFaces faces_;
  const Stage& stage_;
  const RayGenerator camera_;  // These are copies, so the compiler knows that no store aliases them.
  const Lighting lighting_;
  std::span<std::uint64_t> pixels_by_tier_;
  std::optional<Target> around_eye_;
  glm::vec2 pixel_size_{};  ///< The argument of that name for `gather_finishes`.
  glm::ivec2 corner_{};
  glm::ivec2 size_{};
};

}  // namespace

void draw_tiles(const Stage& stage, Block& block, std::span<std::uint64_t> pixels_by_tier) {
  TilePainter painter(stage, pixels_by_tier);
  while (!block.done()) {
    painter.draw(block.next);
    block.next.x += kTileSize;
    if (block.next.x >= block.end.x) block.next = {block.first.x, block.next.y + kTileSize};
    if (stage.short_of_room()) return;
  }
}

const char* target_name() { return HWY_TARGET == HWY_AVX3 ? "AVX-512" : hwy::TargetName(HWY_TARGET); }

}  // namespace cairn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cairn {

HWY_EXPORT(draw_tiles);
HWY_EXPORT(target_name);

const char* vector_instructions() { return HWY_DYNAMIC_DISPATCH(target_name)(); }

void draw_block(const Stage& stage, Block& block, std::span<std::uint64_t> pixels_by_tier) {
  HWY_DYNAMIC_DISPATCH(draw_tiles)(stage, block, pixels_by_tier);
}

}  // namespace cairn
#endif
