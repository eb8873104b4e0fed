#pragma once

#include <vector>

#include "world/index.hpp"

namespace cairn {

/// Reads the chunks of an index, which must outlive it, through a direct-mapped cache. It is not thread-safe.
class CellReader {
 public:
  /// It holds up to 2^`bits` chunks along each axis.
  CellReader(const Index& index, int bits) : index_(&index), side_(1 << bits), entries_(std::size_t{1} << (3 * bits)) {}

  /// Returns the chunk that holds `cell`, which is valid until the next call, or else null for `error` to explain.
  const Chunk* chunk_at(Vec3i cell) {
    const Vec3i place = chunk_of(cell);
    Entry& entry = entries_[(place.y & last_) + (place.x & last_) * side_ + (place.z & last_) * layer_];
    const Vec3i unlike = entry.place ^ place;
    return (unlike.x | unlike.y | unlike.z) == 0 ? &entry.chunk : load(place, entry);
  }

  Result<Voxel> at(Vec3i cell) {
    const Chunk* chunk = chunk_at(cell);
    return chunk != nullptr ? Result<Voxel>(chunk->at(cell)) : error_;
  }

  const Error& error() const { return error_; }

 private:
  struct Entry {
    Vec3i place = Box::everywhere().max;  ///< No chunk lies there.
    Chunk chunk;
  };

  const Chunk* load(Vec3i place, Entry& entry);

  const Index* index_;
  int side_;
  int last_ = side_ - 1;
  int layer_ = side_ * side_;
  std::vector<Entry> entries_;
  Error error_;
};

}  // namespace cairn
