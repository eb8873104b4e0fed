#pragma once

#include "formats/minecraft/packed_tile.hpp"
#include "formats/minecraft/save_reader.hpp"
#include "store/journal.hpp"
#include "store/streamed_ladder.hpp"

namespace cairn::minecraft {

/// Streams a save into a new .cairn file, a few tiles at a time. The file is the same at any thread count, and whether
/// or not tiles came from a journal.
class SaveStream {
 public:
  /// `journal` may be null.
  SaveStream(SaveReader& reader, NewWorld& world, Journal* journal)
      : reader_(reader), world_(world), journal_(journal) {}

  /// Writes every tier, and returns `state` with them, ready for `NewWorld::finish`. With `full_detail_only` it
  /// writes one tier, which has no counts and so cannot be finished.
  Result<WorldState> run(WorldState state, const ProgressCallback& progress, bool full_detail_only = false);

  std::uint64_t resumed_chunks() const { return resumed_chunks_; }

 private:
  struct Work {
    std::uint64_t stamp = 0;
    bool resumed = false;
    PackedTile tile;
  };

  Result<void> recall_materials();
  Result<void> learn_materials();
  Result<Work> read_tile(Vec3i tile);
  Result<void> pack(std::span<Work> batch);
  Result<void> write_tile(PackedTile& tile);
  Result<void> add_batch(std::span<const Vec3i> tiles, Source& source);

  SaveReader& reader_;
  NewWorld& world_;
  Journal* journal_;
  std::size_t journalled_materials_ = 0;
  std::uint64_t resumed_chunks_ = 0;
  Blocks blocks_;
  std::map<Metadata, Blocks> metadata_;
};

}  // namespace cairn::minecraft
