#pragma once

#include "world/index.hpp"

namespace cairn {

/// The counts that the index carries, or else those of a scan.
Result<TierCounts> counts_of(const Index& index);

/// The counts of `after`, at a cost that follows where it differs from `before`, which must be empty or carry its own.
/// Uniform space is counted a node at a time, and memory does not grow with the world.
Result<TierCounts> recount(const Index& before, const Index& after);

}  // namespace cairn
