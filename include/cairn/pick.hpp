#pragma once

#include <glm/vec2.hpp>
#include <limits>
#include <memory>
#include <optional>
#include <span>

#include "cairn/camera.hpp"
#include "cairn/image.hpp"
#include "cairn/scene.hpp"

namespace cairn {

/// A ray in full-detail voxels. The direction may have any length but zero.
struct Ray {
  Vec3d origin{};
  Vec3d direction{0, 0, -1};
};

/// The ray through a point of an image. The centre of the top left pixel is (0.5, 0.5).
Result<Ray> ray_through(const Camera& camera, Size size, double x, double y);

/// Chooses the voxels that rays pass through as if they were air.
struct RayFilter {
  bool water = false;   ///< Also the water around a waterlogged block, whose own shape still stops a ray.
  bool glass = false;   ///< Glass blocks and panes, and every other translucent voxel that is not water.
  bool plants = false;  ///< Grass, flowers, crops, vines and the like, but not leaves.
};

struct PickOptions {
  int tier = 0;
  double max_distance = std::numeric_limits<double>::infinity();
  RayFilter passes{};
};

struct Hit {
  Vec3i cell{};  ///< In cells of the requested tier.
  /// The face that was hit, or for a slanted surface the one nearest its normal. None if the ray starts inside a cube.
  std::optional<Face> face{};
  double distance = 0;  ///< From the ray's origin, in full-detail voxels.
};

/// A hit in a scene. For an object, `cell` and `face` are those of its model. The rest is in the world's space.
struct SurfaceHit : Hit {
  Vec3d point{};
  Vec3d normal{};  ///< A unit vector that faces the ray. If the ray starts inside a cube, it points back along the ray.
  glm::vec2 uv{};  ///< In the block's texture, or else across the face. (0, 0) is the top left.
  Pixel color{};   ///< The sRGB colour and the opacity at that point, with texture and tint, and unlit.
  int tier = 0;
  /// Null for a voxel that has only a colour. It lives as long as the snapshot that has it.
  const Material* material = nullptr;
  bool water = false;                ///< Whether the surface is water, which may surround `material`.
  std::optional<ObjectId> object{};  ///< None for the world. For a level of a LOD group, it is the group.
};

/// Returns the closest hit along `ray`, if any. Blocks have their built-in shapes. It builds no acceleration data and
/// works in doubles, so it is accurate across the whole range of coordinates.
Result<std::optional<Hit>> pick(const Snapshot& world, const Ray& ray, const PickOptions& options = {});

/// This overload also tests the scene's objects. Each call creates an `Intersector`, so keep one of your own for more
/// than a few rays.
Result<std::optional<SurfaceHit>> pick(const Scene& scene, const Ray& ray, const PickOptions& options = {});

/// Casts many rays at once, in any directions, for lines of sight, sound or light. It caches acceleration data for the
/// chunks that they reach, also across edits, in up to a quarter of the world's memory cap. It also holds the last
/// snapshot that it was given. It works on the calling thread: use one for each thread, or share an `Intersector`.
class RayCaster {
 public:
  RayCaster();
  RayCaster(RayCaster&&) noexcept;
  RayCaster& operator=(RayCaster&&) noexcept;
  ~RayCaster();

  /// Sets each of `hits` as `pick` would. `hits` must have the same size as `rays`. It reaches full speed at a few
  /// hundred rays. It works in floats from each ray's origin, so a ray that passes an edge within a millionth of its
  /// length may take either side.
  Result<void> cast(const Snapshot& world, std::span<const Ray> rays, std::span<std::optional<Hit>> hits,
                    const PickOptions& options = {});
  Result<void> cast(const Scene& scene, std::span<const Ray> rays, std::span<std::optional<SurfaceHit>> hits,
                    const PickOptions& options = {});

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace cairn
