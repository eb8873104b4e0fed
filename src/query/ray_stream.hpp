#pragma once

#include "cairn/pick.hpp"
#include "query/distance_field.hpp"

namespace cairn {

/// Does the work of `RayCaster::cast`, with `distances` in use for that world and tier, which is not empty.
Result<void> cast_in_streams(const Snapshot& world, DistanceField& distances, std::span<const Ray> rays,
                             std::span<std::optional<Hit>> hits, const PickOptions& options);

}  // namespace cairn
