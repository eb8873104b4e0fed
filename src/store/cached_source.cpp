#include "store/cached_source.hpp"

#include "base/error.hpp"

namespace cairn {

CachedSource::CachedSource(std::shared_ptr<ChunkSource> slow, std::uint64_t most_bytes)
    : CachedSource(std::move(slow), std::make_shared<ChunkCache>(most_bytes)) {}

CachedSource::CachedSource(std::shared_ptr<ChunkSource> slow, std::shared_ptr<ChunkCache> cache)
    : slow_(std::move(slow)), cache_(std::move(cache)), number_(cache_->add_source()) {}

CachedSource::~CachedSource() {
  const std::scoped_lock lock(queue_mutex_);
  closing_ = true;
  queue_changed_.notify_all();
}

void CachedSource::move_to(std::shared_ptr<ChunkCache> cache) {
  cache_ = std::move(cache);
  number_ = cache_->add_source();
}

template <typename T>
std::optional<Result<T>> CachedSource::find(StoredKey key) {
  std::optional<ChunkCache::Value> found = cache_->find({number_, key});
  if (!found) return std::nullopt;
  if (Error* error = std::get_if<Error>(&*found)) return Result<T>(tl::unexpect, std::move(*error));
  return Result<T>(std::get<T>(std::move(*found)));
}

// A caller that can wait retries a failed load, because the cause may have been transient.

Result<Chunk> CachedSource::load_chunk(StoredKey key) {
  if (auto found = find<Chunk>(key); found && *found) return std::move(*found);
  CAIRN_ASSIGN(Chunk chunk, slow_->load_chunk(key));
  return std::get<Chunk>(keep(key, std::move(chunk)));
}

Result<NodePtr> CachedSource::load_node(StoredKey key) {
  if (auto found = find<NodePtr>(key); found && *found) return std::move(*found);
  CAIRN_ASSIGN(NodePtr node, slow_->load_node(key));
  return std::get<NodePtr>(keep(key, std::move(node)));
}

std::optional<Result<Chunk>> CachedSource::try_chunk(StoredKey key) {
  auto found = find<Chunk>(key);
  if (!found) request({key, false});
  return found;
}

std::optional<Result<NodePtr>> CachedSource::try_node(StoredKey key) {
  auto found = find<NodePtr>(key);
  if (!found) request({key, true});
  return found;
}

Streaming CachedSource::streaming() {
  const std::scoped_lock lock(queue_mutex_);
  return {queued_.size(), served_};
}

void CachedSource::request(Request wanted) {
  const std::scoped_lock lock(queue_mutex_);
  if (!queued_.insert(wanted.key).second) return;
  queue_.push_back(wanted);
  if (queue_.size() > kMostRequests) {
    queued_.erase(queue_.front().key);
    queue_.pop_front();
  }
  if (!loader_) loader_.emplace([this] { serve_requests(); });
  queue_changed_.notify_one();
}

void CachedSource::serve_requests() {
  std::unique_lock lock(queue_mutex_);
  while (true) {
    queue_changed_.wait(lock, [&] { return closing_ || !queue_.empty(); });
    if (closing_) return;
    const Request next = queue_.back();
    queue_.pop_back();
    lock.unlock();
    const auto note = [&](const auto& loaded) {
      if (!loaded) keep(next.key, loaded.error());
    };
    try {
      next.is_node ? note(load_node(next.key)) : note(load_chunk(next.key));
    } catch (const std::bad_alloc&) {
      keep(next.key, Error{ErrorCode::too_large, "out of memory"});
    }
    lock.lock();
    queued_.erase(next.key);
    ++served_;
  }
}

}  // namespace cairn
