#pragma once

#include <array>
#include <atomic>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <shared_mutex>
#include <unordered_map>
#include <unordered_set>

#include "base/parallel.hpp"
#include "world/chunk_source.hpp"

namespace cairn {

/// Keeps what another source loaded, up to a number of bytes. Hits share a lock on one of many shards, and loads take
/// none. What is evicted lives on for as long as someone holds it.
class CachedSource final : public ChunkSource {
 public:
  static constexpr std::size_t kMostRequests = 1024;

  CachedSource(std::shared_ptr<ChunkSource> slow, std::uint64_t most_bytes);
  CachedSource(const CachedSource&) = delete;
  CachedSource& operator=(const CachedSource&) = delete;
  ~CachedSource() override;

  Result<Chunk> load_chunk(StoredKey key) override;
  Result<NodePtr> load_node(StoredKey key) override;
  std::optional<Result<Chunk>> try_chunk(StoredKey key) override;
  std::optional<Result<NodePtr>> try_node(StoredKey key) override;
  Streaming streaming() override;

  /// Spares loading what has just been written.
  void remember(StoredKey key, Chunk chunk) { keep(key, std::move(chunk)); }
  void remember(StoredKey key, NodePtr node) { keep(key, std::move(node)); }

  ChunkSource& slow() const { return *slow_; }
  std::uint64_t memory_bytes() const;

 private:
  using Value = std::variant<Chunk, NodePtr, Error>;

  struct Entry {
    Value value;
    mutable std::atomic<bool> used = false;
  };

  struct alignas(64) Shard {
    mutable std::shared_mutex mutex;
    std::unordered_map<StoredKey, Entry> entries;
    std::deque<StoredKey> clock;  // Oldest first. One that was used since its last turn goes round again.
    std::uint64_t bytes = 0;
  };

  struct Request {
    StoredKey key;
    bool is_node;
  };

  Shard& shard_of(StoredKey key);

  template <typename T>
  std::optional<Result<T>> find(StoredKey key);

  /// Returns what the cache now has, which is another thread's value if that came first.
  Value keep(StoredKey key, Value value);

  void request(Request wanted);
  void serve_requests();

  std::shared_ptr<ChunkSource> slow_;
  std::array<Shard, 32> shards_;
  std::uint64_t shard_bytes_;

  std::mutex queue_mutex_;
  std::condition_variable queue_changed_;
  std::deque<Request> queue_;  // Newest last.
  std::unordered_set<StoredKey> queued_;
  std::uint64_t served_ = 0;
  bool closing_ = false;
  std::optional<BackgroundThread> loader_;  // Last, so that it ends before all that it uses.
};

}  // namespace cairn
