#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "cairn/camera.hpp"
#include "cairn/grid_view.hpp"
#include "cairn/light.hpp"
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

/// Counts the background loads of a .cairn or endless world. Frames with `RenderOptions::wait_for_data` off request
/// them.
struct Streaming {
  std::uint64_t queued = 0;    ///< How many loads are still pending.
  std::uint64_t finished = 0;  ///< How many loads have finished since the world was opened.
};

/// When the steps of a .cairn world reach its file.
enum class Saving : std::uint8_t {
  immediate,   ///< Each step is durable by the time that its call returns.
  background,  ///< A step returns at once, and another thread saves it. A crash loses only whole steps, newest first.
};

/// Says how far saving has got. Each step, undo and redo since the world was opened counts as one change.
struct SaveStatus {
  std::uint64_t made = 0;
  std::uint64_t durable = 0;     ///< This many of them would survive a power cut. In memory that is none.
  std::optional<Error> error{};  ///< Why saving in the background has stopped. The next step or `flush` tries again.
};

/// What a world remembers of the Minecraft save or schematic that its blocks came from.
struct MinecraftSource {
  int data_version = 0;          ///< The game's number for its version, or 0 if that is unknown or before 1.9.
  Box extent{};                  ///< The cells that were read, air included. Cropping narrows it.
  std::string dimension{};       ///< A save's, as in "overworld" or "nether". Empty if it is unknown.
  std::optional<Vec3i> spawn{};  ///< The block in which new players stand.
  /// A schematic's offset: the cell where the player stood to copy it, which lands at the player when it is pasted.
  std::optional<Vec3i> anchor{};
  /// Where a schematic's cell (0, 0, 0) lay in the save that it was copied from.
  std::optional<Vec3i> copied_from{};
  /// Whether the blocks are a Java save's. Such a world keeps each edited chunk as it was imported, so that only the
  /// edits are written back.
  bool is_save = false;
  std::uint32_t seed_hash = 0;  ///< Tells one save from another without revealing its seed. It is 0 if that is unknown.

  friend bool operator==(const MinecraftSource&, const MinecraftSource&) = default;
};

/// Describes the file that a world came from.
struct Source {
  std::string format{};                            ///< As `cairn info` prints it.
  std::optional<Camera> camera{};                  ///< The view that the file stores.
  std::map<std::string, std::uint64_t> skipped{};  ///< What was left out: a count for each reason.
  std::string converted_from{};                    ///< For a .cairn world: the format that it was made from, if any.
  std::optional<StoredLighting> lighting{};        ///< The render settings that the file stores.
  MinecraftSource minecraft{};
};

/// An immutable world at one moment. A copy costs one reference, and reading is thread-safe.
class Snapshot {
 public:
  /// An empty world.
  Snapshot();

  GridView view() const& { return GridView(*state_); }
  GridView view() const&& = delete;  // The view would outlive what it reads.

  const Source& source() const;

  /// Returns the rule that built its coarser tiers.
  LodRule lod_rule() const;

  /// Whether a generator makes its chunks on demand. Work on the whole of such a world is refused: crop it first.
  bool is_endless() const;

  /// Returns every material that its voxels may have. They live as long as the snapshot.
  std::span<const Material> materials() const;

  /// The width of a full-detail voxel: 1 unless a .cairn file says otherwise.
  double metres_per_voxel() const;

  /// Returns the data of a Minecraft block, such as a chest's items, in the game's SNBT notation. It has no position.
  Result<std::optional<std::string>> block_entity(Vec3i cell) const;

  /// Returns a name such as "minecraft:desert". It is empty if the world has no biome there.
  Result<std::string> biome(Vec3i cell) const;

  /// A .cairn world stores these counts. Any other world is scanned.
  Result<Statistics> statistics(int tier = 0) const;

  /// Returns the memory that the voxels of all tiers take. Data that a .cairn world has left in its file does not
  /// count.
  std::uint64_t memory_bytes() const;

  /// Returns the current counts, which all snapshots of one file share.
  Streaming streaming() const;

  /// Returns the part within `region`, which is in full-detail voxels. Voxels keep their positions and surface colours.
  /// A coarser tier keeps each cell that overlaps the region. Chunks that lie wholly inside are shared, not copied.
  Result<Snapshot> cropped(const Box& region) const;

 private:
  friend struct Internals;
  explicit Snapshot(std::shared_ptr<const SnapshotState> state) : state_(std::move(state)) {}

  std::shared_ptr<const SnapshotState> state_;
};

/// A sparse voxel world, with signed 32-bit coordinates on all three axes, and its history of steps.
///
/// `snapshot` and `save_status` may be called from any thread at any time. All else is for one thread at a time.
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

  /// Whether the world is backed by a .cairn file. If so, each step is durable by the time that its call returns,
  /// unless the file was opened with `Saving::background`.
  bool is_stored() const;

  SaveStatus save_status() const;

  /// Waits until every step so far is durable. The destructor waits too, but cannot report an error.
  Result<void> flush();

  /// With the history off, nothing is kept for `undo`, and the next step drops what was kept, in a file too.
  void set_history(bool is_on);

  /// Returns the value for a material, which is added to the world's list if it is new. That is not a step. The value
  /// stays valid for this `World` and its later snapshots, through any undo. Ask again after reopening a file.
  Result<Substance> add_material(const Material& material);

  /// These write cells, air included, as one step, and return how many they changed. A call that fails changes nothing.
  /// A list is written in order. For a box, `values` must have `array_size(box)` elements.
  Result<std::uint64_t> set(Vec3i cell, Substance value);
  Result<std::uint64_t> write(std::span<const CellValue> cells);
  Result<std::uint64_t> write(const Box& box, std::span<const Substance> values, ArrayOrder order = ArrayOrder::yxz);

  /// Applies a brush from edit.hpp, or several in turn, as one undoable step. Returns the sum of the voxels that each
  /// brush changed. If that is 0, no step is recorded. A call that fails changes nothing.
  Result<std::uint64_t> apply(const Edit& edit);
  Result<std::uint64_t> apply(std::span<const Edit> edits);

  /// Works like `apply` during a drag: `snapshot` shows the edit at once, but it is not yet a step, nor saved.
  /// `end_stroke` or the next `apply` makes the whole stroke one step. `cancel_stroke`, `undo` and `redo` discard it.
  Result<std::uint64_t> stroke(const Edit& edit);
  Result<void> end_stroke();
  void cancel_stroke();

  /// These go one step back or forward, and return false at that end of the history.
  Result<bool> undo();
  Result<bool> redo();

 private:
  friend struct Internals;
  explicit World(std::unique_ptr<History> history);

  std::unique_ptr<History> history_;
};

}  // namespace cairn
