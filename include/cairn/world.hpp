#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "cairn/camera.hpp"
#include "cairn/grid_view.hpp"
#include "cairn/lod.hpp"

namespace cairn {

/// Counts for one tier.
struct Statistics {
  std::uint64_t voxels = 0;         ///< Cells that are not air.
  std::uint64_t exposed_faces = 0;  ///< Unit faces between a solid cell and air.
};

/// What a world remembers of the file that it came from.
struct Source {
  std::string format;                            ///< As `cairn info` prints it.
  std::optional<Camera> camera;                  ///< The view that the file stores.
  std::map<std::string, std::uint64_t> skipped;  ///< What was left out: a count for each reason.
};

/// A world at one moment. It never changes, costs one reference to copy, and may be read from any number of threads.
class Snapshot {
 public:
  /// An empty world.
  Snapshot();

  GridView view() const& { return GridView(*state_); }
  GridView view() const&& = delete;  // The view would outlive what it reads.

  const Source& source() const;

  /// The rule that made its coarser tiers.
  LodRule lod_rule() const;

  Result<Statistics> statistics(int tier = 0) const;

  /// What the voxels of all tiers take in memory.
  std::uint64_t memory_bytes() const;

  /// The part within `region`, given in full-detail voxels, in its place and with its colours. A coarser tier keeps
  /// each cell that overlaps the region. Chunks that lie wholly inside are shared, not copied.
  Result<Snapshot> cropped(const Box& region) const;

 private:
  friend struct Internals;

  std::shared_ptr<const WorldState> state_;
};

/// A sparse voxel world, with signed 32-bit coordinates on all three axes.
class World {
 public:
  /// An empty world.
  World() = default;

  /// A world that starts as `snapshot`, and shares its data.
  explicit World(Snapshot snapshot) : current_(std::move(snapshot)) {}

  Snapshot snapshot() const { return current_; }

 private:
  Snapshot current_;
};

}  // namespace cairn
