#pragma once

// Reads a save as tiles that are independent of each other.

#include "formats/minecraft/chunk_reader.hpp"
#include "formats/minecraft/metadata_reader.hpp"
#include "formats/minecraft/save_plan.hpp"
#include "store/part.hpp"
#include "store/pool.hpp"
#include "world/world_state.hpp"

namespace cairn::minecraft {

/// The compressed chunks that one tile depends on.
struct TileRecords {
  Vec3i tile{};
  std::vector<PlannedChunk> chunks;  ///< The tile's chunks, then the neighbours that numeric ids may connect to.
  std::size_t own = 0;
  std::vector<ChunkRecord> records;
  std::vector<ChunkRecord> entities;  ///< The records of its own chunks in the regions of entities.
  std::uint64_t stamp = 0;            ///< A hash of all that decides the tile's content.
};

struct TileContent {
  std::vector<PlacedChunk> chunks;
  MetadataLeaves metadata;
  Omissions omissions;
};

class SaveReader {
 public:
  static constexpr std::uint64_t kGenerousTileBytes = 6 << 20;

  /// Only what lies in `crop` is kept.
  SaveReader(SavePlan plan, OpenOptions options, const Box& crop = Box::everywhere());

  /// Returns the tiles that the options' regions touch, in order.
  std::span<const Vec3i> tiles() const { return tiles_; }
  std::uint64_t chunk_count(std::span<const Vec3i> tiles) const;

  /// Keeps only the shard's own tiles. `state` has the settings of the world to be made.
  Share take_share(const WorldState& state, Shard shard);

  /// Returns how many tiles to work on at once. It does not affect the result.
  static std::size_t batch_size(std::uint64_t max_memory);

  /// These two functions are thread-safe.
  Result<TileRecords> records(Vec3i tile) const;
  Result<TileContent> content(const TileRecords& records);

  /// Adds the counts to `source`, and warns of damage. With strict options, damage is an error.
  Result<void> report(const Omissions& omissions, Source& source);

  /// Call it once every tile is reported. It completes `source`, warns if much of the save was left out, and fails if
  /// none of it could be read.
  Result<void> conclude(Source& source) const;

  /// Returns a hash of all that decides the voxels, apart from the chunks themselves.
  std::uint64_t settings() const { return settings_; }
  bool is_wanted(ChunkPos place) const;

  /// Whether a chunk is finished, or the options ask for it anyway.
  bool is_shown(const ChunkNbt& chunk) const;

  /// Returns the warning for a damaged chunk. It is empty for one that the warning about its truncated file covers.
  std::string describe_damage(const PlannedChunk& chunk, const Error& error) const;

  const SavePlan& plan() const { return plan_; }
  const OpenOptions& options() const { return options_; }
  MaterialInterner& materials() { return materials_; }

 private:
  void add_surroundings(TileRecords& found) const;
  void add_cut_off_files();
  Result<void> add_entity_records(TileRecords& found) const;
  Result<void> read_chunk(ChunkReader& reader, const TileRecords& records, std::size_t number, DraftColumn& drafts,
                          MetadataReader& metadata, Omissions& omissions) const;
  tl::unexpected<Error> nothing_read(std::uint64_t unfinished) const;
  Result<TileContent> read_column(const TileRecords& records, Vec3i column);

  SavePlan plan_;
  OpenOptions options_;
  Box crop_;
  std::uint64_t settings_ = 0;  // A hash of all that decides a tile, apart from its chunks.
  std::vector<Vec3i> tiles_;
  Omissions reported_;  // It keeps only the first message about damage, and no counts.
  MaterialInterner materials_;
  Pool<std::optional<ChunkReader>> readers_;
};

}  // namespace cairn::minecraft
