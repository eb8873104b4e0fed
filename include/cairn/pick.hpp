#pragma once

#include <limits>
#include <memory>
#include <optional>
#include <span>

#include "cairn/camera.hpp"
#include "cairn/image.hpp"
#include "cairn/world.hpp"

namespace cairn {

/// In full-detail voxels. The direction may have any length but zero.
struct Ray {
  Vec3d origin{};
  Vec3d direction{0, 0, -1};
};

/// The ray through a point of a picture. The centre of the top left pixel is (0.5, 0.5).
Result<Ray> ray_through(const Camera& camera, Size size, double x, double y);

struct PickOptions {
  int tier = 0;
  double max_distance = std::numeric_limits<double>::infinity();
};

struct Hit {
  Vec3i cell{};              ///< Of the tier that was asked for.
  std::optional<Face> face;  ///< Through which the ray came in. None if it starts inside the cell.
  double distance = 0;       ///< From the ray's origin, in full-detail voxels.
};

/// The first visible voxel along `ray`, if any. It works in doubles, so it holds across the whole range of coordinates.
Result<std::optional<Hit>> pick(const Snapshot& world, const Ray& ray, const PickOptions& options = {});

/// Casts many rays at once, in any directions, for lines of sight, sound or light. It keeps what it has prepared for
/// the chunks that they reach, also across edits, in up to a quarter of the world's memory cap. It also holds the last
/// snapshot that it was given. It works on the calling thread: use one for each.
class RayCaster {
 public:
  RayCaster();
  RayCaster(RayCaster&&) noexcept;
  RayCaster& operator=(RayCaster&&) noexcept;
  ~RayCaster();

  /// Sets each of `hits`, which must be as many as `rays`, as `pick` would, and is at full speed from some hundreds of
  /// rays on. It works in floats from each ray's origin, so a ray that passes an edge within a millionth of its length
  /// may take either side.
  Result<void> cast(const Snapshot& world, std::span<const Ray> rays, std::span<std::optional<Hit>> hits,
                    const PickOptions& options = {});

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace cairn
