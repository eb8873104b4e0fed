#pragma once

// A part is the .cairn file of one shard: a whole world of the shard's own voxels, and a note for the merge.

#include <optional>

#include "store/new_world.hpp"
#include "store/shard_bounds.hpp"
#include "world/tier_counts.hpp"

namespace cairn {

/// Identifies a job by a hash of the input that each of its shards can cheaply read.
class JobHash {
 public:
  /// Starts from the settings of the world to be made.
  explicit JobHash(WorldState state);

  void add_bytes(Bytes bytes);
  void add_chunk(const Chunk& chunk, const MaterialNames& names);

  template <typename T>
    requires std::has_unique_object_representations_v<T>
  void add(const T& value) {
    add_bytes({reinterpret_cast<const std::uint8_t*>(&value), sizeof value});
  }

  std::uint64_t value() const { return value_; }

 private:
  std::uint64_t value_ = 0;
};

/// One shard's piece of a job.
struct Share {
  Shard shard;
  std::uint64_t job = 0;
  ShardBounds shard_bounds;
};

struct PartNote {
  Share share;
  std::vector<TierCounts> settled;  ///< For each tier, the counts of the chunks that lie within its `settled_cells`.
};

Result<void> check_shard(const std::optional<Shard>& shard);

/// Marks `world` as a part by writing its note. `state` holds its tiers and their counts.
Result<void> write_part_note(NewWorld& world, const WorldState& state, const Share& share);
Result<PartNote> decode_part_note(Bytes bytes, const MaterialNames& names);

/// Crops `state` to the shard's own full detail, and returns its share.
Result<Share> take_share(WorldState& state, Shard shard);

/// Adds the chunks at `places` to `tally`.
Result<void> tally_chunks(const Index& index, std::span<const Vec3i> places, TierTally& tally);

}  // namespace cairn
