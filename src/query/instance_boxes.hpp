#pragma once

#include "query/query_scene.hpp"

namespace cairn {

/// A box in the world around each instance. A turned box is loose, so for a small model with many instances, it is cut
/// down to the box around the model's bounding cylinder.
Result<std::vector<Extent>> instance_boxes(std::span<const Grid> grids, std::span<const Instance> instances);

}  // namespace cairn
