#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "cairn/camera.hpp"
#include "cairn/grid_view.hpp"
#include "cairn/lod.hpp"

namespace cairn {

class History;
struct Edit;

/// Limits in bytes, for the options that take them.
inline constexpr std::uint64_t kDefaultMaxMemory = std::uint64_t{1} << 30;
inline constexpr std::uint64_t kLeastMaxMemory = std::uint64_t{16} << 20;
inline constexpr std::uint64_t kDefaultHistoryBytes = std::uint64_t{256} << 20;

/// Counts for one tier.
struct Statistics {
  std::uint64_t voxels = 0;         ///< Cells that are not air.
  std::uint64_t exposed_faces = 0;  ///< Unit faces between a solid cell and air.
};

/// The loads that frames which do not wait have asked of a .cairn world.
struct Streaming {
  std::uint64_t queued = 0;    ///< Those that are still to come.
  std::uint64_t finished = 0;  ///< Since the world was opened.
};

/// What a world remembers of the file that it came from.
struct Source {
  std::string format{};                            ///< As `cairn info` prints it.
  std::optional<Camera> camera{};                  ///< The view that the file stores.
  std::map<std::string, std::uint64_t> skipped{};  ///< What was left out: a count for each reason.
  std::string converted_from{};                    ///< For a .cairn world: the format that it was made from, if any.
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

  /// Every material that its voxels may have. They live as long as the snapshot.
  std::span<const Material> materials() const;

  /// The width of a full-detail voxel: 1 unless a .cairn file says otherwise.
  double metres_per_voxel() const;

  /// A .cairn world has these at hand. Any other is scanned.
  Result<Statistics> statistics(int tier = 0) const;

  /// What the voxels of all tiers take in memory. What a .cairn world has left in its file does not count.
  std::uint64_t memory_bytes() const;

  /// As of now, and shared with the other snapshots of its file.
  Streaming streaming() const;

  /// The part within `region`, given in full-detail voxels, in its place and with its colours. A coarser tier keeps
  /// each cell that overlaps the region. Chunks that lie wholly inside are shared, not copied.
  Result<Snapshot> cropped(const Box& region) const;

 private:
  friend struct Internals;

  std::shared_ptr<const WorldState> state_;
};

/// A sparse voxel world, with signed 32-bit coordinates on all three axes, and its history of steps.
///
/// `snapshot` may be called from any thread at any time. All else is for one thread at a time.
class World {
 public:
  /// An empty world, in memory.
  World();

  /// A world in memory that starts as `snapshot`, and shares its data. The oldest steps are forgotten once the history
  /// passes `history_bytes`, but the last one can always be undone.
  explicit World(Snapshot snapshot, std::uint64_t history_bytes = kDefaultHistoryBytes);

  World(World&& other) noexcept;
  World& operator=(World&& other) noexcept;
  ~World();

  Snapshot snapshot() const;

  /// Whether it lives in a .cairn file, which then has each step for good by the time that the step's call returns.
  bool is_stored() const;

  /// Makes a brush of edit.hpp, or several in turn, one step. Returns how many voxels each changed, summed. If that is
  /// none there is no step, and a call that fails changes nothing.
  Result<std::uint64_t> apply(const Edit& edit);
  Result<std::uint64_t> apply(std::span<const Edit> edits);

  /// As `apply`, for a drag: `snapshot` shows the edit at once, but it is not yet a step, nor saved. `end_stroke` or
  /// the next `apply` makes the whole stroke one step. `cancel_stroke`, `undo` and `redo` drop it.
  Result<std::uint64_t> stroke(const Edit& edit);
  Result<void> end_stroke();
  void cancel_stroke();

  /// Goes one step back or forward. False at that end of the history.
  Result<bool> undo();
  Result<bool> redo();

 private:
  friend struct Internals;
  explicit World(std::unique_ptr<History> history);

  std::unique_ptr<History> history_;
};

}  // namespace cairn
