#include "store/cached_source.hpp"

#include "base/error.hpp"

namespace cairn {
namespace {

std::uint64_t request_name(StoredKey key) {
  return is_generated(key) ? generated_column(key) : static_cast<std::uint64_t>(key);
}

tl::unexpected<Error> no_generator() {
  return fail(ErrorCode::damaged, "it is generated, in a world with no generator");
}

}  // namespace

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

void CachedSource::forget(StoredKey key) {
  const std::optional<ChunkCache::Value> value = cache_->take({number_, key});
  const NodePtr* node = value ? std::get_if<NodePtr>(&*value) : nullptr;
  if (node == nullptr) return;
  for (const Slot& child : (*node)->children) {
    if (const StoredKey* below = std::get_if<StoredKey>(&child.content)) forget(*below);
  }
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
  if (is_generated(key)) return generate(key);
  CAIRN_ASSIGN(Chunk chunk, slow_->load_chunk(key));
  return std::get<Chunk>(keep(key, std::move(chunk)));
}

Result<Chunk> CachedSource::generate(StoredKey key) {
  if (!generation_) return no_generator();
  const Generation& generation = *generation_;
  const std::uint64_t column = generated_column(key);
  {
    std::unique_lock lock(making_mutex_);
    made_.wait(lock, [&] { return making_.insert(column).second; });
  }
  const std::shared_ptr<void> release(nullptr, [&](void* /*nothing*/) {
    const std::scoped_lock lock(making_mutex_);
    making_.erase(column);
    made_.notify_all();
  });
  if (auto found = find<Chunk>(key); found && *found) return std::move(*found);
  CAIRN_ASSIGN(std::vector<Generation::Made> made, generation.column(key));
  Chunk wanted;
  for (Generation::Made& each : made) {
    ChunkCache::Value kept = keep(each.key, std::move(each.chunk));
    if (each.key == key) wanted = std::get<Chunk>(std::move(kept));
  }
  return wanted;
}

Result<NodePtr> CachedSource::load_node(StoredKey key) {
  if (auto found = find<NodePtr>(key); found && *found) return std::move(*found);
  if (is_generated(key) && !generation_) return no_generator();
  CAIRN_ASSIGN(NodePtr node, is_generated(key) && generation_ ? generation_->node(key) : slow_->load_node(key));
  return std::get<NodePtr>(keep(key, std::move(node)));
}

std::optional<Result<Chunk>> CachedSource::try_chunk(StoredKey key) {
  auto found = find<Chunk>(key);
  if (!found) request({key, false});
  return found;
}

std::optional<Result<NodePtr>> CachedSource::try_node(StoredKey key) {
  if (is_generated(key)) return load_node(key);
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
  if (!queued_.insert(request_name(wanted.key)).second) return;
  queue_.push_back(wanted);
  if (queue_.size() > kMostRequests) {
    queued_.erase(request_name(queue_.front().key));
    queue_.pop_front();
  }
  // Generating takes longer than loading, so it may have half of the cores.
  const int most = generation_ ? std::max(thread_count() / 2, 1) : 1;
  if (std::ssize(loaders_) < most && loaders_.size() < queued_.size())
    loaders_.emplace_back([this] { serve_requests(); });
  queue_changed_.notify_one();
}

void CachedSource::serve(Request wanted) {
  const auto note = [&](const auto& loaded) {
    if (!loaded) keep(wanted.key, loaded.error());
  };
  try {
    wanted.is_node ? note(load_node(wanted.key)) : note(load_chunk(wanted.key));
  } catch (const std::bad_alloc&) {
    keep(wanted.key, Error{ErrorCode::too_large, "out of memory"});
  } catch (const std::exception& thrown) {
    keep(wanted.key, Error{ErrorCode::invalid_argument, thrown.what()});
  }
}

void CachedSource::serve_requests() {
  std::unique_lock lock(queue_mutex_);
  while (true) {
    queue_changed_.wait(lock, [&] { return closing_ || !queue_.empty(); });
    if (closing_) return;
    const Request next = queue_.back();
    queue_.pop_back();
    lock.unlock();
    serve(next);
    lock.lock();
    queued_.erase(request_name(next.key));
    ++served_;
  }
}

}  // namespace cairn
