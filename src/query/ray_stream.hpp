#pragma once

#include <limits>
#include <span>

#include "query/distance_field.hpp"

namespace cairn {

/// Rays in a grid's own space, and room for their results. Each span has an element for each ray, or if it may, none.
struct RayBatch {
  std::span<const Ray> rays;
  double max_distance = std::numeric_limits<double>::infinity();
  std::span<const double> limits;  ///< May be empty. Each is at most `max_distance`, and takes its place.
  std::span<std::optional<Hit>> hits;
  std::span<HitDetail> details;  ///< May be empty. That of a miss means nothing.
};

/// Casts the rays at the field's grid, with vectors.
Result<void> cast_in_streams(DistanceField& distances, const RayBatch& batch);

}  // namespace cairn
