#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <span>

#include "cairn/block_models.hpp"
#include "cairn/pick.hpp"

namespace cairn {

/// Chooses the level of detail and the block models that rays are tested against.
struct IntersectorOptions {
  /// The fields of `RenderOptions` that decide which tier each part of a view shows.
  struct View {
    Camera camera;
    Size size{1920, 1080};
    double lod_pixels = 1;
  };

  /// One tier everywhere, and the finest level of each LOD group. A model with fewer tiers uses its coarsest.
  int tier = 0;
  /// If set, rays meet the tiers and levels that a still image of this view shows, and `tier` must be 0.
  std::optional<View> view = std::nullopt;
  /// The shapes and textures of Minecraft blocks.
  // NOLINTNEXTLINE(readability-redundant-member-init): it keeps -Wextra quiet when a caller leaves the field out.
  BlockModels blocks = {};
};

struct RayOptions {
  double max_distance = std::numeric_limits<double>::infinity();  ///< In full-detail voxels of the world.
  RayFilter passes{};
  /// If not empty, a further limit for each ray, such as the distance to its lamp.
  // NOLINTNEXTLINE(readability-redundant-member-init): it keeps -Wextra quiet when a caller leaves the field out.
  std::span<const double> max_distances = {};
};

/// Casts arbitrary rays at a whole scene: its world, objects and LOD groups, with the shapes of blocks and the holes in
/// their textures. Its `const` functions are thread-safe. Each call works on the calling thread, and waits for data
/// that is not in memory. The threads share their acceleration data, which takes up to a quarter of the memory cap.
///
/// The calls for many rays are vectorised, and reach full speed at a few thousand rays. A ray's result does not depend
/// on the other rays, the threads or the cap. These calls traverse in floats, so a ray that passes an edge within a
/// millionth of its length may take either side. The calls for one ray traverse in doubles.
class Intersector {
 public:
  /// Creates an intersector for an empty scene.
  Intersector();
  Intersector(Intersector&&) noexcept;
  Intersector& operator=(Intersector&&) noexcept;
  ~Intersector();

  /// It shares the scene's voxels, and does not see later changes to the scene.
  static Result<Intersector> create(const Scene& scene, const IntersectorOptions& options = {});

  /// Takes a changed scene, or another one, and keeps what was prepared for the chunks that are the same. No other call
  /// may run meanwhile. If it fails, the old scene stays.
  Result<void> update(const Scene& scene, const IntersectorOptions& options = {});

  /// Finds the closest hit along each ray. `hits` must have the same size as `rays`.
  Result<std::optional<SurfaceHit>> intersect(const Ray& ray, const RayOptions& options = {}) const;
  Result<void> intersect(std::span<const Ray> rays, std::span<std::optional<SurfaceHit>> hits,
                         const RayOptions& options = {}) const;

  /// Tests for any hit along each ray, which is faster than finding the closest. Each of `flags` becomes 1 or 0.
  Result<bool> occluded(const Ray& ray, const RayOptions& options = {}) const;
  Result<void> occluded(std::span<const Ray> rays, std::span<std::uint8_t> flags, const RayOptions& options = {}) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace cairn
