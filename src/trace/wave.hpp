#pragma once

#include "cairn/pick.hpp"
#include "trace/clearance.hpp"

namespace cairn {

/// Does the work of `RayCaster::cast`, with `clearances` in use for that world and tier, which is not empty.
Result<void> cast_in_waves(const Snapshot& world, Clearances& clearances, std::span<const Ray> rays,
                           std::span<std::optional<Hit>> hits, const PickOptions& options);

}  // namespace cairn
