#pragma once

#include <unordered_map>
#include <vector>

#include "query/distance_records.hpp"

namespace cairn {

/// One thread's table from the chunks of a grid to their shared `DistanceRecords`. It fills as rays reach the chunks.
///
/// A chunk's *entry* is the place of its record, plus the number of bits of a position that lie within the aligned cube
/// where a step must end. For air, that cube may be larger than a chunk.
class DistanceField {
 public:
  static constexpr int kMostShift = 13;
  static constexpr std::int32_t kUnknown = 0;

  /// The chunks whose entries can be gathered: a box that is a power of two along each axis.
  struct Window {
    Vec3i first{};
    Vec3i shifts{};
    std::vector<std::int32_t> entries;  ///< X fastest and y slowest, and then one more that is always `kUnknown`.
  };

  /// For rays that pass the kinds in `passed`. The grid and the cache must outlive it.
  DistanceField(const Grid& grid, Kinds passed, RecordCache& cache) : grid_(&grid), passed_(passed), cache_(&cache) {}

  const Grid& grid() const { return *grid_; }
  Kinds passed() const { return passed_; }

  /// Must come first. The window covers the grid, or else as much as it can around `point`, in full-detail voxels.
  void move_window(Vec3d point);
  const Window& window() const { return window_; }

  /// Must come before each step of a ray stream. It may forget all entries.
  void prepare_step() {
    if (records_ == nullptr || records_->full()) renew_records();
  }

  /// Forgets all entries, and takes records that no other thread can fill.
  void use_private_records();

  /// After the last step, so that an idle thread holds no records.
  void release_records() { records_ = nullptr; }

  /// The entry of any chunk, or `kUnknown` if there is no room for its record.
  Result<std::int32_t> entry(Vec3i chunk);

  const std::uint32_t* words() const { return records_->words(); }
  const Chunk& chunk_at(std::int32_t entry) const { return records_->chunk_at(entry); }

 private:
  void renew_records();
  void use(std::shared_ptr<DistanceRecords> records);
  void forget_entries();

  const Grid* grid_;
  Kinds passed_;
  RecordCache* cache_;
  std::shared_ptr<DistanceRecords> records_;
  std::weak_ptr<DistanceRecords> entries_refer_to_;
  Window window_;
  std::unordered_map<Vec3i, std::int32_t, CellHash> beyond_window_;
};

}  // namespace cairn
