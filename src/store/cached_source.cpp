#include "store/cached_source.hpp"

#include "base/error.hpp"

namespace cairn {
namespace {

std::uint64_t cached_bytes(const std::variant<Chunk, NodePtr, Error>& value) {
  constexpr std::uint64_t kOverhead = 192;  // The entry, and the allocator's headers.
  if (const Chunk* chunk = std::get_if<Chunk>(&value)) return kOverhead + chunk->memory_bytes();
  if (const NodePtr* node = std::get_if<NodePtr>(&value))
    return kOverhead + (*node)->children.capacity() * sizeof(Slot);
  return kOverhead + std::get<Error>(value).message.size();
}

}  // namespace

CachedSource::CachedSource(std::shared_ptr<ChunkSource> slow, std::uint64_t most_bytes)
    : slow_(std::move(slow)), shard_bytes_(most_bytes / shards_.size()) {}

CachedSource::~CachedSource() {
  const std::scoped_lock lock(queue_mutex_);
  closing_ = true;
  queue_changed_.notify_all();
}

CachedSource::Shard& CachedSource::shard_of(StoredKey key) {
  return shards_[(static_cast<std::uint64_t>(key) * 0x9E3779B97F4A7C15 >> 40) % shards_.size()];
}

template <typename T>
std::optional<Result<T>> CachedSource::find(StoredKey key) {
  const Shard& shard = shard_of(key);
  const std::shared_lock lock(shard.mutex);
  const auto found = shard.entries.find(key);
  if (found == shard.entries.end()) return std::nullopt;
  const Entry& entry = found->second;
  if (!entry.used.load(std::memory_order_relaxed)) entry.used.store(true, std::memory_order_relaxed);
  if (const Error* error = std::get_if<Error>(&entry.value)) return Result<T>(tl::unexpect, *error);
  return Result<T>(std::get<T>(entry.value));
}

CachedSource::Value CachedSource::keep(StoredKey key, Value value) {
  Shard& shard = shard_of(key);
  const std::scoped_lock lock(shard.mutex);
  const auto [place, is_new] = shard.entries.try_emplace(key);
  Value& kept = place->second.value;
  if (is_new) {
    shard.clock.push_back(key);
  } else if (std::holds_alternative<Error>(kept)) {
    shard.bytes -= cached_bytes(kept);
  } else {
    return kept;
  }
  kept = value;
  shard.bytes += cached_bytes(value);

  while (shard.bytes > shard_bytes_ && shard.clock.size() > 1) {
    const auto oldest = shard.entries.find(shard.clock.front());
    shard.clock.pop_front();
    if (oldest->first == key || oldest->second.used.exchange(false, std::memory_order_relaxed)) {
      shard.clock.push_back(oldest->first);
    } else {
      shard.bytes -= cached_bytes(oldest->second.value);
      shard.entries.erase(oldest);
    }
  }
  return value;
}

// A caller that can wait tries again after a failure, whose cause may have passed.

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

std::uint64_t CachedSource::memory_bytes() const {
  std::uint64_t bytes = 0;
  for (const Shard& shard : shards_) {
    const std::shared_lock lock(shard.mutex);
    bytes += shard.bytes;
  }
  return bytes;
}

}  // namespace cairn
