#pragma once

#include <unordered_set>

#include "store/world_file.hpp"

namespace cairn {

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

  /// Writes `index`, and returns a root whose children are all uniform or keys of this store.
  Result<Index::Root> write(const Index& index);

  /// Writes each tree of `state.metadata`, and replaces it with one that reads from this store.
  Result<void> write_metadata(WorldState& state);

  /// Writes one slot of `index`, which must be above level 0.
  Result<Slot> write(const Index& index, const Slot& slot, Vec3i cell, int level);

  /// Switches to another table of materials. The store must know all of them to load the trees that follow.
  void use_names(std::shared_ptr<const MaterialNames> names) {
    names_ = std::move(names);
    same_ids_ = store_.file->names()->extends(*names_);
  }

  /// Encodes and compresses a chunk. It is thread-safe.
  Blob pack(const Chunk& chunk) const;

  /// Returns the compressed record for a slot of `index`. A stored record is copied without being decompressed.
  Result<Blob> frame_of(const Index& index, const Slot& slot, Vec3i cell) const;

  /// Writes `frame` as a chunk's record, and returns its slot. If `frame` is empty, it returns `slot` unchanged.
  Slot write_packed(const Slot& slot, Blob frame);

  /// Returns the records that have not been flushed.
  std::span<const Record> waiting() const { return waiting_; }
  Result<void> flush();

 private:
  bool is_kept(const Index& index, const Slot& slot) const;
  Result<Node> write_children(const Index& index, const Node& node, Vec3i origin, int level);
  Result<Node> write_chunks(const Index& index, const Node& node, Vec3i origin);
  StoredKey add(int level, Blob frame);

  const Store& store_;
  std::shared_ptr<const MaterialNames> names_;
  bool same_ids_;  // Whether material ids match the store's, so that written chunks can be cached as they are.
  std::uint64_t& next_serial_;
  FlushSink sink_;
  std::vector<Record> waiting_;
  std::uint64_t waiting_bytes_ = 0;
};

}  // namespace cairn
