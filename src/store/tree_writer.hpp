#pragma once

#include <unordered_set>

#include "store/world_file.hpp"

namespace cairn {

/// Turns the chunks and nodes of trees into records of one store. Chunks are compressed in parallel, and keys are given
/// in the tree's order, so the records are the same at any thread count.
class TreeWriter {
 public:
  /// Takes records that cannot wait in memory any longer.
  using Drain = std::function<Result<void>(std::span<const Record>)>;

  /// `names` are the materials of the trees to come. The store must know them all. `next_serial` is advanced.
  TreeWriter(const Store& store, std::shared_ptr<const MaterialNames> names, std::uint64_t& next_serial, Drain drain);

  /// Keys of this store that must not be kept, but written again.
  std::unordered_set<StoredKey> stale;

  /// Told of each slot of level 1 that is done. An error stops the writing.
  std::function<Result<void>(const Slot&)> on_block;

  /// A root whose children are all uniform or keys of this store.
  Result<Index::Root> write(const Index& index);

  /// The same for one slot of `index`, above level 0.
  Result<Slot> write(const Index& index, const Slot& slot, Vec3i cell, int level);

  /// For trees with another table than the first. The store must know all of it, if it is to load them.
  void use_names(std::shared_ptr<const MaterialNames> names) {
    names_ = std::move(names);
    same_ids_ = store_.file->names()->extends(*names_);
  }

  /// A chunk's record. For any thread.
  Blob pack(const Chunk& chunk) const;

  /// The same for a slot of `index`. One that is stored is not unpacked.
  Result<Blob> frame_of(const Index& index, const Slot& slot, Vec3i cell) const;

  /// The slot of a chunk whose record is `frame`; or, if that is empty, `slot` as it is.
  Slot write_packed(const Slot& slot, Blob frame);

  /// The records that have not been drained.
  std::span<const Record> waiting() const { return waiting_; }
  Result<void> drain();

 private:
  bool is_kept(const Index& index, const Slot& slot) const;
  Result<Node> write_children(const Index& index, const Node& node, Vec3i origin, int level);
  Result<Node> write_chunks(const Index& index, const Node& node, Vec3i origin);
  StoredKey add(int level, Blob frame);

  const Store& store_;
  std::shared_ptr<const MaterialNames> names_;
  bool same_ids_;  // Whether what is written can go into the cache as it is.
  std::uint64_t& next_serial_;
  Drain drain_;
  std::vector<Record> waiting_;
  std::uint64_t waiting_bytes_ = 0;
};

}  // namespace cairn
