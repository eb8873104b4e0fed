#pragma once

// The .cairn file. `open` and `save` read and write it like any other format; here is what only it can do.

#include <cstdint>
#include <filesystem>
#include <optional>

#include "cairn/camera.hpp"
#include "cairn/generator.hpp"
#include "cairn/progress.hpp"
#include "cairn/world.hpp"

namespace cairn {

struct CreateOptions {
  LodRule lod_rule = LodRule::silhouette;
  double metres_per_voxel = 1;
  std::optional<Camera> camera;                  ///< A view to store with the world.
  std::uint64_t max_memory = kDefaultMaxMemory;  ///< In bytes, and at least `kLeastMaxMemory`.
  bool overwrite = false;                        ///< Whether an existing file may be replaced.
  ProgressCallback progress;
};

/// Streams all that `generator` makes into a new .cairn file, with every tier. The world may be far larger than memory.
/// The file appears whole or not at all, and is the same at any thread count.
Result<void> create_world(const std::filesystem::path& path, const Generator& generator,
                          const CreateOptions& options = {});

}  // namespace cairn
