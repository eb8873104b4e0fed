#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <tuple>

#include "query/grid.hpp"

namespace cairn {

/// The directional distance fields of chunks, in one array that vectors can gather from. Any thread may add to it, and
/// nothing in it moves or changes.
///
/// A chunk's *record* is 8 x 16 x 8 *blocks*, y slowest and x fastest. A block is 4 x 2 x 4 cells, and has two words.
/// The first has bit 8 x + 2 z + y for each cell that may stop a ray. The second has four bits of distance for each
/// octant: the side, in blocks, of the largest empty cube that starts there, or if just one layer is empty, of the
/// largest square in that layer. All beyond the chunk counts as empty, so a record depends on no neighbour, and a step
/// must end at the chunk's side. The record at place 0 is air.
class DistanceRecords {
 public:
  static constexpr int kRecordWords = 2048;
  static constexpr std::uint32_t kLowerLayer = 0x55555555;

  /// The room beyond the budget: enough for one step of one ray stream.
  static constexpr std::size_t kSpareRecords = 64;

  explicit DistanceRecords(std::size_t budget);

  const std::uint32_t* words() const { return words_.get(); }
  const Chunk& chunk_at(std::int32_t place) const { return *chunks_[place / kRecordWords]; }

  /// Whether the records and their chunks have passed the budget.
  bool full() const { return full_.load(std::memory_order_relaxed); }

  /// The place in `words` of the record for a chunk of `grid`, which is made if need be. None if there is no room.
  std::optional<std::int32_t> place_of(const Chunk& chunk, const Grid& grid, Kinds passed);

 private:
  /// The chunk's address or its one voxel; and with a filter, the shapes, the filter, and whether the tier is coarse.
  using Key = std::tuple<std::uintptr_t, std::uint32_t, std::uintptr_t, Kinds, bool>;

  /// It keeps the addresses in its key from being reused.
  struct Record {
    Chunk chunk;
    std::shared_ptr<const CellShapes> shapes;
    std::int32_t place = 0;
    std::once_flag written;
  };

  std::size_t budget_;
  std::size_t capacity_;
  // NOLINTBEGIN(modernize-avoid-c-arrays): they are not initialised, so unused pages take no memory.
  std::unique_ptr<std::uint32_t[]> words_;
  std::unique_ptr<const Chunk*[]> chunks_;
  // NOLINTEND(modernize-avoid-c-arrays)
  std::atomic<bool> full_ = false;

  alignas(64) std::mutex mutex_;
  std::map<Key, Record> records_;
  std::size_t bytes_ = 0;
};

/// Hands all threads the same records, and starts new ones when those are full. The old ones go once each thread has
/// finished its step, so each set gets half of the quarter of the memory cap that queries may use.
class RecordCache {
 public:
  /// No rays may be under way.
  void set_memory_cap(std::uint64_t cap);

  std::shared_ptr<DistanceRecords> current();

 private:
  std::mutex mutex_;
  std::shared_ptr<DistanceRecords> records_;
  std::size_t budget_ = 0;
};

}  // namespace cairn
