#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "cairn/generator.hpp"
#include "cairn/world.hpp"

namespace cairn {

struct EndlessOptions {
  LodRule lod_rule = LodRule::silhouette;  ///< For the coarser tiers over edits.
  double metres_per_voxel = 1;
  std::optional<Camera> camera{};  ///< A view to store with the world.
  /// In bytes, and at least `kLeastMaxMemory`. Generated chunks are evicted to stay under it.
  std::uint64_t max_memory = kDefaultMaxMemory;
};

/// Returns a world whose chunks `generator` makes when they are first read, at whichever tier is read. It costs nothing
/// until then. `Substance::material` has the same numbers as in the generator.
///
/// Give it to a `World` to edit it in memory. Or `save` it as a .cairn file, which holds only the edits, and `open`
/// that with `OpenOptions::generator`.
Result<Snapshot> endless_world(std::shared_ptr<const TieredGenerator> generator, const EndlessOptions& options = {});

}  // namespace cairn
