#pragma once

#include <unordered_map>
#include <vector>

#include "world/world_state.hpp"

namespace cairn {

/// The visible cells of one tier and the empty space between them, in flat tables that vectors can gather from. They
/// fill as rays reach the chunks.
///
/// A chunk is a *record* of 8 x 16 x 8 *tablets*, y slowest and x fastest. A tablet is 4 x 2 x 4 cells, and two words:
/// its visible cells, at bit 8 x + 2 z + y; and its *clearance* in each octant, four bits each. That is the side, in
/// tablets, of the largest empty cube that starts there, or if just one layer is empty, of the largest
/// square in that layer. All beyond the chunk counts as empty, so a record depends on
/// no neighbour, and a step must end at the chunk's side.
///
/// A chunk's *entry* is the place of its record in `words`, plus the bits of a position that lie within the aligned
/// cube where a step must end. Air has the record at 0, and a cube that may be larger than a chunk.
class DistanceField {
 public:
  static constexpr int kRecordWords = 2048;
  static constexpr std::uint32_t kLowerLayer = 0x55555555;
  static constexpr int kMostShift = 13;
  static constexpr std::int32_t kUnknown = 0;

  /// The chunks whose entries can be gathered: a box that is a power of two along each axis.
  struct Window {
    Vec3i first{};
    Vec3i shifts{};
    std::vector<std::int32_t> entries;  ///< X fastest and y slowest, and then one more that is always `kUnknown`.
  };

  /// Must come first. The window covers the world, or else as much as it can around the cell `near`.
  void use(const Snapshot& world, int tier, Vec3i near);

  const Box& bounds() const { return index_->bounds(); }
  const Window& window() const { return window_; }
  const std::uint32_t* words() const { return words_.data(); }

  /// The entry of any chunk. It may move `words`.
  Result<std::int32_t> entry(Vec3i chunk);

  /// If there is too much, forgets all entries and records.
  void trim();

 private:
  struct Record {
    Chunk chunk;  ///< Keeps the address that names it from being reused.
    std::int32_t place = 0;
  };

  std::int32_t record_of(const Chunk& chunk);
  void forget_entries();

  Snapshot world_;
  const Index* index_ = nullptr;
  Window window_;
  std::unordered_map<Vec3i, std::int32_t, CellHash> beyond_window_;
  std::unordered_map<const void*, Record> records_;
  std::vector<std::uint32_t> words_;
  std::size_t bytes_ = 0;
};

}  // namespace cairn
