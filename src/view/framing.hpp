#pragma once

#include <vector>

#include "cairn/framing.hpp"
#include "lod/cut.hpp"

namespace cairn {

/// Works like `frame_all`, with `boxes` in place of the world's bounds.
Result<Camera> frame_world_boxes(const Camera& camera, std::vector<Extent> boxes, const Scene& scene, Size size,
                                 std::optional<int> slice);

/// Returns boxes that bound the part of a world that `frame_all` frames. It loads no chunk.
Result<std::vector<Extent>> boxes_of_world(const Snapshot& world);

}  // namespace cairn
