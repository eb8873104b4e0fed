#pragma once

#include <condition_variable>
#include <mutex>
#include <unordered_set>

#include "base/parallel.hpp"
#include "store/chunk_cache.hpp"
#include "world/generation.hpp"

namespace cairn {

/// Puts a cache in front of another source, and loads in the background for callers that do not wait. It also
/// serves an endless world's generated keys. The other source may be null if there are no other keys.
class CachedSource final : public ChunkSource {
 public:
  static constexpr std::size_t kMostRequests = 1024;

  CachedSource(std::shared_ptr<ChunkSource> slow, std::uint64_t most_bytes);
  CachedSource(std::shared_ptr<ChunkSource> slow, std::shared_ptr<ChunkCache> cache);
  CachedSource(const CachedSource&) = delete;
  CachedSource& operator=(const CachedSource&) = delete;
  ~CachedSource() override;

  Result<Chunk> load_chunk(StoredKey key) override;
  Result<NodePtr> load_node(StoredKey key) override;
  std::optional<Result<Chunk>> try_chunk(StoredKey key) override;
  std::optional<Result<NodePtr>> try_node(StoredKey key) override;
  Streaming streaming() override;
  const Endless* endless() const override { return generation_ ? &generation_->endless() : nullptr; }

  /// No other thread may be using this source.
  void set_generation(Generation generation) { generation_ = std::move(generation); }

  /// Caches a record that was just written, so that it need not be loaded.
  void remember(StoredKey key, Chunk chunk) { keep(key, std::move(chunk)); }
  void remember(StoredKey key, NodePtr node) { keep(key, std::move(node)); }

  /// Drops a record from the cache, and the children of a node with it, to make room for what is still needed.
  void forget(StoredKey key);

  ChunkSource* slow() const { return slow_.get(); }
  std::uint64_t memory_bytes() const { return cache_->memory_bytes(); }

  /// Forgets what it has loaded, and uses `cache` from now on. No other thread may be using this source.
  void move_to(std::shared_ptr<ChunkCache> cache);

 private:
  struct Request {
    StoredKey key;
    bool is_node;
  };

  template <typename T>
  std::optional<Result<T>> find(StoredKey key);

  ChunkCache::Value keep(StoredKey key, ChunkCache::Value value) {
    return cache_->keep({number_, key}, std::move(value));
  }

  /// Caches the whole column, which is made only once however many threads ask.
  Result<Chunk> generate(StoredKey key);

  void request(Request wanted);
  void serve(Request wanted);
  void serve_requests();

  std::shared_ptr<ChunkSource> slow_;
  std::shared_ptr<ChunkCache> cache_;
  std::uint64_t number_;  // This source's id within the cache.

  std::optional<Generation> generation_;
  std::mutex making_mutex_;
  std::condition_variable made_;
  std::unordered_set<std::uint64_t> making_;  // The columns that threads are generating.

  std::mutex queue_mutex_;
  std::condition_variable queue_changed_;
  std::deque<Request> queue_;                 // Newest last.
  std::unordered_set<std::uint64_t> queued_;  // A generated column counts once.
  std::uint64_t served_ = 0;
  bool closing_ = false;
  std::vector<BackgroundThread> loaders_;  // Declared last, so that they end before the members that they use.
};

}  // namespace cairn
