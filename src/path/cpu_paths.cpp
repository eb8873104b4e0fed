#include "path/cpu_paths.hpp"

#include "base/aligned.hpp"
#include "base/error.hpp"
#include "base/parallel.hpp"
#include "path/passes.hpp"
#include "path/path_frame.hpp"
#include "path/scalar.hpp"

namespace cairn::paths {
namespace {

constexpr int kPathTileSize = 32;
constexpr std::size_t kPathTilePixels = std::size_t{kPathTileSize} * kPathTileSize;

/// Calls `work(Area, Wavefront&)` for each tile of an image, in parallel.
template <typename Work>
Result<void> for_each_tile(Size image, Workers& workers, const Work& work) {
  const glm::ivec2 size(image.width, image.height);
  const glm::ivec2 tiles = (size + kPathTileSize - 1) / kPathTileSize;
  return parallel_for(static_cast<std::size_t>(tiles.x) * tiles.y, [&](std::size_t i) {
    const glm::ivec2 first = kPathTileSize * glm::ivec2(i % tiles.x, i / tiles.x);
    const glm::ivec2 end = glm::min(first + kPathTileSize, size);
    return workers.run([&](Wavefront& wavefront) { return work(Area{first.x, first.y, end.x, end.y}, wavefront); });
  });
}

/// The rays through the centres of a tile's pixels, which give depth and tiers.
class CentreRays {
 public:
  Result<void> cast(const RayGenerator& camera, Area area, Tracer& tracer) {
    for (int y = area.top; y < area.bottom; ++y) {
      for (int x = area.left; x < area.right; ++x, ++count_) {
        const vec3 spread = camera.spread(camera.offset(x, y, vec2(0.5f)));
        const vec3 origin = camera.parallel ? spread : camera.origin;
        const vec3 direction = camera.parallel ? camera.forward : glm::normalize(spread);
        for (int axis = 0; axis < 3; ++axis) {
          origins_[axis][count_] = origin[axis];
          directions_[axis][count_] = direction[axis];
        }
      }
    }
    distances_.fill(kFar);
    return tracer.trace({camera.anchor,
                         count_,
                         {origins_[0].data(), origins_[1].data(), origins_[2].data()},
                         {directions_[0].data(), directions_[1].data(), directions_[2].data()},
                         distances_.data()},
                        {{unused_.data(), unused_.data(), unused_.data()},
                         unused_words_.data(),
                         materials_.data(),
                         media_.data(),
                         unused_words_.data(),
                         unused_.data(),
                         tiers_.data()});
  }

  /// Returns the depth of a ray. If it meets a voxel, that counts for its tier.
  float depth(std::size_t ray, const PathScene& scene, std::span<std::uint64_t> pixels_by_tier) const {
    const vec3 origin(origins_[0][ray], origins_[1][ray], origins_[2][ray]);
    const vec3 direction(directions_[0][ray], directions_[1][ray], directions_[2][ray]);
    const bool shows_ground = scene.has_ground != 0 && scene.background != kNothingBehind;
    float ground = shows_ground ? scalar::distance_to_ground(scene, origin, direction) : kFar;
    if (shows_ground && scene.camera.parallel != 0 && direction.y < 0) ground = (scene.ground - origin.y) / direction.y;
    const float distance = media_[ray] != 0 ? 0 : distances_[ray];
    if (distance < ground) ++pixels_by_tier[tiers_[ray]];
    return std::min(distance, ground) < kFar ? std::min(distance, ground) * glm::dot(direction, scene.camera.forward)
                                             : HUGE_VALF;
  }

 private:
  template <typename T>
  using PerRay = Aligned<T, kPathTilePixels>;

  std::size_t count_ = 0;
  std::array<PerRay<float>, 3> origins_{};
  std::array<PerRay<float>, 3> directions_{};
  PerRay<float> distances_, unused_;
  PerRay<uint> materials_, media_, unused_words_;
  PerRay<std::uint8_t> tiers_;
};

Result<void> draw_depth(const FramePlan& plan, const RenderOptions& options, PathFrame& paths, Frame& frame) {
  float* const depths = resized(frame.depth, options.size, options.depth);
  std::mutex mutex;
  return for_each_tile(options.size, paths.workers(), [&](Area area, Wavefront& wavefront) -> Result<void> {
    const auto rays = std::make_unique<CentreRays>();
    CAIRN_TRY(rays->cast(plan.ray_generator, area, wavefront.tracer()));
    std::vector<std::uint64_t> counts(plan.tier_count);
    std::size_t ray = 0;
    for (int y = area.top; y < area.bottom; ++y) {
      for (int x = area.left; x < area.right; ++x) {
        const float depth = rays->depth(ray++, paths.scene(), counts) + plan.ray_generator.start_depth;
        if (depths != nullptr) depths[static_cast<std::size_t>(y) * options.size.width + x] = depth;
      }
    }
    const std::scoped_lock lock(mutex);
    for (std::size_t tier = 0; tier < counts.size(); ++tier) frame.pixels_by_tier[tier] += counts[tier];
    return {};
  });
}

std::vector<uint> edges_in(const Film& film, Area area) {
  std::vector<uint> edges;
  uint number = 0;
  for (int y = area.top; y < area.bottom; ++y) {
    for (int x = area.left; x < area.right; ++x, ++number) {
      if (film.is_edge(x, y)) edges.push_back(number);
    }
  }
  return edges;
}

}  // namespace

Result<void> draw_on_cpu(const Scene& scene, const FramePlan& plan, const RenderOptions& options,
                         std::shared_ptr<PathCache>& cache, Frame& frame) {
  Passes passes(options);
  if (cache == nullptr) cache = std::make_shared<PathCache>();
  CAIRN_ASSIGN(const std::unique_ptr<PathFrame> paths, PathFrame::prepare(scene, plan, options, *cache));
  CAIRN_TRY(draw_depth(plan, options, *paths, frame));
  frame.complete = true;
  const auto trace = [&](Pass pass, Film& film) {
    paths->set_guides_only(pass.guides_only);
    return for_each_tile(options.size, paths->workers(), [&](Area area, Wavefront& wavefront) -> Result<void> {
      if (passes.stopped()) return {};
      const std::vector<uint> edges = pass.guides_only ? edges_in(film, area) : std::vector<uint>();
      const PixelBatch batch{{area.left, area.top},
                             {area.right - area.left, area.bottom - area.top},
                             1,
                             pass.first_sample,
                             pass.samples,
                             edges};
      const std::size_t pixels = static_cast<std::size_t>(batch.size.x) * batch.size.y;
      std::vector<vec4> sums(pixels * sums_per_pixel(film.layer_count()), vec4(0));
      if (!pass.guides_only || !edges.empty()) CAIRN_TRY(wavefront.trace(batch, sums));
      pass.add_to(film, area, sums);
      passes.count(pixels * pass.samples);
      return {};
    });
  };
  return passes.run(paths->scene(), trace, frame);
}

}  // namespace cairn::paths
