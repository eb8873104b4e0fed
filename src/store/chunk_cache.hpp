#pragma once

#include <array>
#include <atomic>
#include <deque>
#include <optional>
#include <shared_mutex>
#include <unordered_map>

#include "world/chunk_source.hpp"

namespace cairn {

/// Caches the chunks and nodes of any number of sources, up to a total size, and evicts by the CLOCK (second chance)
/// algorithm. A hit takes a shared lock on one of many shards. An evicted value lives on while someone holds it.
class ChunkCache {
 public:
  struct Key {
    std::uint64_t source = 0;  ///< From `add_source`.
    StoredKey record{};

    friend bool operator==(const Key&, const Key&) = default;
  };
  using Value = std::variant<Chunk, NodePtr, Error>;

  explicit ChunkCache(std::uint64_t most_bytes) : shard_bytes_(most_bytes / shards_.size()) {}

  /// Returns a new, unique id for a source.
  std::uint64_t add_source() { return sources_++; }

  std::optional<Value> find(const Key& key) const;

  /// Inserts `value`, and returns the cached value, which is another thread's if that came first. It replaces an error.
  Value keep(const Key& key, Value value);

  /// Removes a value, and returns it if it was there.
  std::optional<Value> take(const Key& key);

  std::uint64_t memory_bytes() const;

 private:
  struct Hash {
    std::size_t operator()(const Key& key) const {
      return (static_cast<std::uint64_t>(key.record) + (key.source << 32)) * 0x9E3779B97F4A7C15 >> 32;
    }
  };

  struct Entry {
    Value value;
    mutable std::atomic<bool> used = false;
  };

  struct alignas(64) Shard {
    mutable std::shared_mutex mutex;
    std::unordered_map<Key, Entry, Hash> entries;
    // Oldest first. An entry that was used since its last turn is requeued. The keys of taken entries linger.
    std::deque<Key> clock;
    std::uint64_t bytes = 0;
  };

  std::size_t shard_of(const Key& key) const { return (Hash{}(key) >> 8) % shards_.size(); }

  std::array<Shard, 32> shards_;
  std::uint64_t shard_bytes_;
  std::atomic<std::uint64_t> sources_ = 0;
};

}  // namespace cairn
