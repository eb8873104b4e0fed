#pragma once

#include <span>

#include "world/index.hpp"

namespace cairn {

/// Gives each exposed, uncoloured voxel of `chunks` its surface colour, marked as derived, so that drawing it needs no
/// walk to the top of its run. The colour is read from `before`, which is the index before the change that exposed the
/// voxel, or for an import `index` itself.
Result<Index> derive_colors(const Index& index, std::span<const Vec3i> chunks, const Index& before,
                            std::span<const Material> materials);

}  // namespace cairn
