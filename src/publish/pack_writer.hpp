#pragma once

#include "cairn/progress.hpp"
#include "publish/pack.hpp"
#include "world/world_state.hpp"

namespace cairn::published {

using PackSink = std::function<Result<void>(std::uint32_t number, Bytes file)>;

/// Passes each pack of `world` to `sink`, in a deterministic order with the first pack last. Only a few are in memory
/// at once.
Result<void> write_packs(const WorldState& world, const PackSink& sink, const ProgressCallback& progress = {});

}  // namespace cairn::published
