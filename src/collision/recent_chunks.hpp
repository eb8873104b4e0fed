#pragma once

#include <vector>

#include "base/compiler.hpp"
#include "world/index.hpp"

namespace cairn::collision {

/// A direct-mapped cache of chunks by their position, which saves small queries the walk down the index.
class RecentChunks {
 public:
  RecentChunks() : entries_(kEntries) { used_.reserve(kEntries); }

  /// The chunk is valid until the next call.
  CAIRN_ALWAYS_INLINE Result<const Chunk*> at(const Index& index, Vec3i place) {
    const auto number = [](int value) { return static_cast<std::size_t>(value); };
    const std::size_t salt = reinterpret_cast<std::uintptr_t>(&index) >> 4;
    Entry& entry = entries_[(number(place.x) + 23 * number(place.z) + 529 * number(place.y) + salt) % kEntries];
    if (entry.index == &index && entry.place == place) return &entry.chunk;
    return load(entry, index, place);
  }

  /// Must be called before an index that it has read is destroyed. From now on it keeps at most `most_bytes` alive.
  void reset(std::uint64_t most_bytes) {
    for (Entry* entry : used_) *entry = {};
    used_.clear();
    bytes_ = 0;
    most_bytes_ = most_bytes;
  }

 private:
  static constexpr std::size_t kEntries = 4096;

  struct Entry {
    const Index* index = nullptr;
    Vec3i place{};
    Chunk chunk;
  };

  CAIRN_NOINLINE Result<const Chunk*> load(Entry& entry, const Index& index, Vec3i place) {
    CAIRN_ASSIGN(Chunk chunk, index.chunk(place));
    if (bytes_ + chunk.memory_bytes() > most_bytes_) reset(most_bytes_);
    if (entry.index == nullptr) used_.push_back(&entry);
    bytes_ = bytes_ - entry.chunk.memory_bytes() + chunk.memory_bytes();
    entry = {&index, place, std::move(chunk)};
    return &entry.chunk;
  }

  std::vector<Entry> entries_;
  std::vector<Entry*> used_;
  std::uint64_t bytes_ = 0;
  std::uint64_t most_bytes_ = 0;
};

}  // namespace cairn::collision
