#pragma once

// The .cairn file. `open` and `save` read and write it like any other format, and this header adds the operations that
// are specific to it.

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cairn/camera.hpp"
#include "cairn/generator.hpp"
#include "cairn/progress.hpp"
#include "cairn/shard.hpp"
#include "cairn/world.hpp"

namespace cairn {

struct CreateOptions {
  LodRule lod_rule = LodRule::silhouette;
  double metres_per_voxel = 1;
  std::optional<Camera> camera{};                ///< A view to store with the world.
  std::uint64_t max_memory = kDefaultMaxMemory;  ///< In bytes, and at least `kLeastMaxMemory`.
  bool overwrite = false;                        ///< Whether an existing file may be replaced.
  ProgressCallback progress{};
  std::optional<Shard> shard{};  ///< Makes only this shard of the world, as a part for `merge`.
};

/// Streams all that `generator` makes into a new .cairn file, with every tier. The world may be far larger than memory.
/// The file appears whole or not at all, and is the same at any thread count.
Result<void> create_world(const std::filesystem::path& path, const Generator& generator,
                          const CreateOptions& options = {});

struct MergeOptions {
  std::uint64_t max_memory = kDefaultMaxMemory;  ///< In bytes, and at least `kLeastMaxMemory`.
  bool overwrite = false;                        ///< Whether an existing file may be replaced.
  ProgressCallback progress{};
};

struct Merged {
  std::uint64_t mended_chunks = 0;  ///< How many chunks of coarser tiers were rebuilt. All others were copied.
};

/// Joins the parts of one job, given in any order. Every tier equals that of the same job run without shards. A part
/// that is missing, repeated, edited or from another job is an error. The parts are not modified.
Result<Merged> merge(const std::filesystem::path& path, std::span<const std::filesystem::path> parts,
                     const MergeOptions& options = {});

struct MaintenanceOptions {
  std::uint64_t max_memory = kDefaultMaxMemory;  ///< In bytes, and at least `kLeastMaxMemory`.
  ProgressCallback progress{};
  std::shared_ptr<const TieredGenerator> generator{};  ///< As in `OpenOptions`. Only `repair` needs it.
};

/// A part of a file that cannot be read, or that contradicts another.
struct Damage {
  std::optional<int> tier{};  ///< None for damage to the file as a whole.
  Box cells{};                ///< The cells of that tier that are lost, if any.
  std::string message{};
};

struct Verification {
  std::uint64_t chunks = 0;  ///< How many were read.
  std::vector<Damage> damage{};
};

/// Reads every chunk and node of every tier, including the history's, and checks the stored counts. Damage is reported
/// in the result, not as an error. Nothing is changed.
Result<Verification> verify(const std::filesystem::path& path, const MaintenanceOptions& options = {});

struct Compaction {
  std::uint64_t bytes_before = 0;
  std::uint64_t bytes_after = 0;
  std::uint64_t steps_dropped = 0;
  std::vector<Damage> dropped{};  ///< The parts of full detail that `repair` turned to air.
};

/// Replaces the file with a copy that has no history and no free space. It fails if the world has a writer. Snapshots
/// that are open go on reading the old file.
Result<Compaction> compact(const std::filesystem::path& path, const MaintenanceOptions& options = {});

/// Works like `compact` on a damaged file. Each damaged chunk or node of full detail permanently becomes air, or in an
/// endless world what the generator makes there, and the
/// coarser tiers and the counts are rebuilt. It fails if the header, the materials or the current step are damaged.
Result<Compaction> repair(const std::filesystem::path& path, const MaintenanceOptions& options = {});

}  // namespace cairn
