#pragma once

// Edits that report their progress, and can be cancelled.

#include <cstdint>
#include <span>

#include "cairn/edit.hpp"
#include "cairn/progress.hpp"

namespace cairn {

/// These work like `World::apply` and `World::write`. A cancelled call changes nothing. `progress` is not called while
/// a flood fill searches for its cells, and must not change the world.
Result<std::uint64_t> apply_with_progress(World& world, std::span<const Edit> edits, const ProgressCallback& progress);
Result<std::uint64_t> write_with_progress(World& world, const Box& box, std::span<const Substance> values,
                                          ArrayOrder order, const ProgressCallback& progress);

}  // namespace cairn
