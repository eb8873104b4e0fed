#pragma once

#include <span>

#include "world/index.hpp"

namespace cairn {

/// Gives each uncoloured voxel of `chunks` that can be seen in `index` the colour that it shows, marked as derived, so
/// that drawing it needs no walk to the top of its run. The colour is its surface colour in `before`: the index ahead
/// of the change that exposed it, or for an import the index itself.
Result<Index> derive_colors(const Index& index, std::span<const Vec3i> chunks, const Index& before,
                            std::span<const Material> materials);

}  // namespace cairn
