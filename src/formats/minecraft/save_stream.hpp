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
    Blob journal_entry{};  ///< Empty if there is no journal, or the tile came from it.
  };

  Result<void> recall_materials();

  /// Gives the writer and the journal the materials that the file has been told of.
  Result<void> learn_materials();
  Result<Blocks> write_tile(Work& work, Source& source);

  // These are thread-safe.

  /// Tells the file of the materials that have been read so far, and returns them.
  Result<std::shared_ptr<const MaterialNames>> current_names();
  Result<Work> read_tile(Vec3i tile);
  Result<void> pack(Work& work);

  SaveReader& reader_;
  NewWorld& world_;
  Journal* journal_;
  std::mutex names_mutex_;
  std::size_t journalled_materials_ = 0;
  std::uint64_t resumed_chunks_ = 0;
  std::map<Metadata, Blocks> metadata_;
};

}  // namespace cairn::minecraft
