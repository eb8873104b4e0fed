#pragma once

#include <algorithm>
#include <functional>

#include "world/world_state.hpp"

namespace cairn {

/// Returns the memory cap of a scene's caches. A world that was given no cap of its own, as in a scene of objects
/// alone, takes the lowest of their models'. `model_of` returns the `Snapshot` of one of `objects`.
template <typename Objects, typename ModelOf>
std::uint64_t scene_memory_cap(std::uint64_t world_cap, const Objects& objects, const ModelOf& model_of) {
  if (world_cap != kDefaultMaxMemory) return world_cap;
  std::uint64_t cap = world_cap;
  for (const auto& object : objects)
    cap = std::min(cap, Internals::full_detail(std::invoke(model_of, object)).memory_cap);
  return cap;
}

}  // namespace cairn
