#pragma once

#include <unordered_set>

#include "store/block_summary.hpp"

namespace cairn {

struct EncodedChunk {
  Blob frame{};
  std::optional<StateHashes> states{};  ///< Its block states. If they are not given, they are read from the frame.
};

/// Encodes and compresses a chunk. It is thread-safe.
EncodedChunk pack_chunk(const Chunk& chunk, const MaterialNames& names, Packer& packer);

/// Turns the chunks and nodes of trees into records of one store. Chunks are compressed in parallel, and keys are given
/// in the tree's order, so the records are the same at any thread count.
class TreeWriter {
 public:
  /// Receives the buffered records when the buffer is flushed.
  using FlushSink = std::function<Result<void>(std::span<const Record>)>;

  /// `names` holds the materials of the trees to be written, which the store must know. `next_serial` is advanced.
  TreeWriter(const Store& store, std::shared_ptr<const MaterialNames> names, std::uint64_t& next_serial,
             FlushSink sink);

  /// Keys of this store whose records must be written again, and not reused.
  std::unordered_set<StoredKey> stale;

  /// Is called for each slot of level 1 once it is written. An error stops the writing.
  std::function<Result<void>(const Slot&)> on_block;

  /// Writes `index`, and returns a root whose children are all uniform or keys of this store. If `index` was edited
  /// from a stored tree, giving that as `earlier` saves reading its unchanged chunks for their summaries.
  Result<Index::Root> write(const Index& index, const Index& earlier = {});

  /// Writes each tree of `state.metadata`, and replaces it with one that reads from this store.
  Result<void> write_metadata(WorldState& state, const WorldState& earlier = {});

  /// Writes one slot of `index`, which must be above level 0.
  Result<Slot> write(const Index& index, const Slot& slot, Vec3i cell, int level);

  /// Switches to another table of materials. The store must know all of them to load the trees that follow.
  void use_names(std::shared_ptr<const MaterialNames> names);

  /// Returns the compressed record for a slot of `index`. A stored record is copied without being decompressed.
  Result<EncodedChunk> record_of(const Index& index, const Slot& slot, Vec3i cell) const;

  /// Writes a chunk's record, and returns its slot. If the frame is empty, it returns `slot` unchanged. The next node
  /// to be written must be the chunk's parent.
  Slot write_packed(const Slot& slot, EncodedChunk record);

  /// Returns the records that have not been flushed.
  std::span<const Record> waiting() const { return waiting_; }
  Result<void> flush();

 private:
  bool is_kept(const Index& index, const Slot& slot) const;
  Result<Node> write_children(const Index& index, const Node& node, Vec3i origin, int level);
  Result<Node> write_chunks(const Index& index, const Node& node, Vec3i origin);
  std::optional<SummarizedNode> stored_block(const Index& index, const Slot& slot, Vec3i cell) const;
  Result<BlockSummary> summarize(const Index& index, const Slot& slot, Vec3i cell, const Node& given,
                                 const Node& written);
  Result<StateHashes> read_states(StoredKey key) const;
  StoredKey add(int level, Blob frame);

  const Store& store_;
  std::shared_ptr<const MaterialNames> names_;
  bool has_blocks_ = false;
  bool same_ids_ = false;  // Whether material ids match the store's, so that written chunks can be cached as they are.
  std::uint64_t& next_serial_;
  FlushSink sink_;
  std::vector<Record> waiting_;
  std::uint64_t waiting_bytes_ = 0;
  Index earlier_;
  std::map<StoredKey, StateHashes> fresh_states_;  // Of the chunks whose parent is yet to be written.
};

}  // namespace cairn
