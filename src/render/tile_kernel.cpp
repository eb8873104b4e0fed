// Draws tiles: it traces camera rays, looks up faces, traces shadow rays, shades, and develops the film. Highway
// compiles it for each target and picks one at run time.

#include <cstring>

#include "render/debug_view.hpp"
#include "render/stage.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/tile_kernel.cpp"
#include <hwy/foreach_target.h>

#include "render/cast-inl.hpp"
#include "render/film-inl.hpp"
#include "render/tile_shader-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cairn::HWY_NAMESPACE {
namespace {

class TilePainter {
 public:
  TilePainter(const Stage& stage, std::span<std::uint64_t> pixels_by_tier)
      : shader_(stage, hits_), stage_(stage), camera_(stage.ray_generator), pixels_by_tier_(pixels_by_tier) {
    constexpr std::size_t kUsualTargets = 256;
    hits_.targets.reserve(kUsualTargets);
    // Lanes that miss are shaded too before they are discarded, so their inputs must be initialised.
    hits_.u = hits_.v = {};
    hits_.normal = hits_.marched = {};
    if (!camera_.parallel) around_eye_ = target_around(stage, camera_.origin);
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
    if (stage_.tiers != nullptr) write_tiers(blended ? first_.face : hits_.face);
    if (stage_.depth != nullptr)
      write_depth(centres, blended ? first_.depth : hits_.depth, blended ? first_.face : hits_.face);
    if (stage_.image == nullptr) return;
    if (centre_only || stage_.debug == DebugView::cost) {
      const std::uint32_t tests = hits_.tests;
      shader_.shade(centres);
      if (stage_.debug == DebugView::cost) paint_heat(heat_of(tests));
      write_image(shader_.radiance, shader_.alpha);
      return;
    }

    RayTriples mean{};
    PerRay<float> mean_alpha{};
    for (const glm::vec2 within : stage_.samples) {
      const TilePoints points(camera_, corner, within);
      cast_view(points, lit);
      shader_.shade(points);
      for (int channel = 0; channel < 3; ++channel) add_sample(shader_.radiance[channel], mean[channel]);
      if (is_transparent()) add_sample(shader_.alpha, mean_alpha);
    }
    write_image(mean, mean_alpha);
  }

 private:
  HWY_INLINE bool any_hit() const { return hits_.targets.size() > 1; }
  HWY_INLINE bool is_transparent() const { return stage_.backdrop.transparent != 0; }

  HWY_INLINE void add_sample(const PerRay<float>& sample, PerRay<float>& mean) const {
    const Floats share = splat(1 / static_cast<float>(stage_.samples.size()));
    for (int ray = 0; ray < kTileRays; ray += kLanes)
      store(hn::MulAdd(load(sample[ray]), share, load(mean[ray])), mean[ray]);
  }

  /// Ends the rays just past the ground, so that a voxel whose top is level with it still shows.
  HWY_NOINLINE void stop_at_ground(const CameraRays& rays) {
    for (int ray = 0; ray < kTileRays; ray += kLanes) {
      const Floats t = hn::Max(rays.to_ground(stage_.backdrop.ground_height, ray), splat(kLeastComponent));
      store(hn::Min(load(hits_.depth[ray]), t * splat(glsl::kGroundOvershoot)), hits_.depth[ray]);
    }
    update_farthest(hits_, kAllPackets);
  }

  /// Records that the active `lanes`, from `ray` on, start inside the last target. Call `update_farthest` after.
  void start_inside(int ray, Lanes lanes) {
    const Floats zero = splat(0.0f);
    const Words face = splat(static_cast<std::uint32_t>(64 * (hits_.targets.size() - 1)));
    const VectorHit found{hn::And(lanes, load(hits_.depth[ray]) > zero), zero, face, zero, zero, 0};
    if (hits_.targets.back().inside.a < 255) {
      add_transparent_hit(found, ray, hits_);
    } else {
      stop_at(found, ray, hits_);
    }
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
    if (stage_.backdrop.ground_color != 0) stop_at_ground({camera_, points});
    if (around_eye_) {
      hits_.targets.push_back(*around_eye_);
      for (int ray = 0; ray < kTileRays; ray += kLanes) start_inside(ray, lanes_of(~0u));
      update_farthest(hits_, kAllPackets);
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
    const CameraRays rays(camera_, points);
    auto& origins = parallel_.origins;
    for (int ray = 0; ray < kTileRays; ray += kLanes) {
      for (int axis = 0; axis < 3; ++axis) store(rays.origin(axis, ray), origins[axis][ray]);
    }
    for (int ray = 0; ray < kTileRays && !stage_.around_eye.empty(); ++ray) {
      const auto target = target_around(stage_, {origins[0][ray], origins[1][ray], origins[2][ray]});
      if (!target) continue;
      hits_.targets.push_back(*target);
      start_inside(ray - ray % kLanes, lanes_of(1u << ray % kLanes));
    }
    if (!stage_.around_eye.empty()) update_farthest(hits_, kAllPackets);
    parallel_.direction = camera_.forward;
    parallel_.spacing = glm::length(camera_.right);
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

  void write_tiers(const PerRay<std::uint32_t>& faces) const {
    PerRay<std::uint8_t> tiers{};
    if (std::ranges::any_of(hits_.targets, [](const Target& target) { return target.tier != 0; })) {
      for (int ray = 0; ray < kTileRays; ++ray) tiers[ray] = hits_.targets[faces[ray] / 64].tier;
    }
    write(tiers, stage_.tiers);
  }

  /// Paints the heat map, and keeps enough of the brightness to recognise the scene.
  void paint_heat(glm::vec3 heat) {
    RayTriples& light = shader_.radiance;
    for (int ray = 0; ray < kTileRays; ray += kLanes) {
      const Floats brightness = hn::MulAdd(load(light[1][ray]), splat(0.7f), splat(0.3f));
      for (int channel = 0; channel < 3; ++channel) store(brightness * splat(heat[channel]), light[channel][ray]);
    }
    shader_.alpha.fill(1);
  }

  void write_depth(const TilePoints& points, const PerRay<float>& from_origins, const PerRay<std::uint32_t>& faces) {
    PerRay<float> depth;
    for (int ray = 0; ray < kTileRays; ray += kLanes) {
      store(load(from_origins[ray]) + splat(camera_.start_depth), depth[ray]);
    }
    for (int ray = 0; stage_.backdrop.ground_color != 0 && ray < kTileRays; ray += kLanes) {
      const Floats t = is_transparent() ? splat(kInfinity)
                                        : CameraRays(camera_, points).to_ground(stage_.backdrop.ground_height, ray);
      store_if(hn::RebindMask(kFloats, load(faces[ray]) == splat(0u)),
               hn::Max(t + splat(camera_.start_depth), splat(0.0f)), depth[ray]);
    }
    write(depth, stage_.depth);
  }

  /// Develops the tile's radiance into pixels.
  void write_image(const RayTriples& light, const PerRay<float>& alpha) {
    const Film film = stage_.film;
    PerRay<std::uint32_t> pixels;
    if (is_transparent()) {
      for (int ray = 0; ray < kTileRays; ray += kLanes)
        store(encode(film, load(light, ray), load(alpha[ray])), pixels[ray]);
    } else {
      for (int ray = 0; ray < kTileRays; ray += kLanes) store(encode(film, load(light, ray)), pixels[ray]);
    }
    write(pixels, stage_.image);
    if (HWY_UNLIKELY(stage_.radiance != nullptr)) write_radiance(light, alpha);
  }

  HWY_NOINLINE void write_radiance(const RayTriples& light, const PerRay<float>& alpha) const {
    const std::ptrdiff_t width = camera_.size.width;
    for (int ray = 0; ray < kTileRays; ++ray) {
      if (ray_x(ray) >= size_.x || ray_y(ray) >= size_.y) continue;
      const std::ptrdiff_t place = (corner_.y + ray_y(ray)) * width + corner_.x + ray_x(ray);
      stage_.radiance[place] = {light[0][ray], light[1][ray], light[2][ray]};
      if (stage_.alpha != nullptr) stage_.alpha[place] = std::min(alpha[ray], 1.0f);
    }
  }

  /// Prefetches the tile's part of an output, if it is wanted, so that it is in the cache when it is written.
  template <typename T>
  HWY_INLINE void prefetch(const T* picture) const {
    if (picture == nullptr) return;
    for (std::ptrdiff_t y = corner_.y; y < corner_.y + size_.y; ++y) {
      hwy::Prefetch(&picture[y * camera_.size.width + corner_.x + size_.x - 1]);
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
  TileShader shader_;
  ParallelRays::Source parallel_;
  FirstHits first_;
  const Stage& stage_;
  const RayGenerator camera_;  // This is a copy, so the compiler knows that no store aliases it.
  std::span<std::uint64_t> pixels_by_tier_;
  std::optional<Target> around_eye_;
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
