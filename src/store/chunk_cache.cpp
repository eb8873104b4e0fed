#include "store/chunk_cache.hpp"

#include <mutex>

namespace cairn {
namespace {

std::uint64_t cached_bytes(const ChunkCache::Value& value) {
  constexpr std::uint64_t kOverhead = 208;  // The entry, and the allocator's headers.
  if (const Chunk* chunk = std::get_if<Chunk>(&value)) return kOverhead + chunk->memory_bytes();
  if (const NodePtr* node = std::get_if<NodePtr>(&value))
    return kOverhead + (*node)->children.capacity() * sizeof(Slot);
  return kOverhead + std::get<Error>(value).message.size();
}

}  // namespace

std::optional<ChunkCache::Value> ChunkCache::find(const Key& key) const {
  const Shard& shard = shards_[shard_of(key)];
  const std::shared_lock lock(shard.mutex);
  const auto found = shard.entries.find(key);
  if (found == shard.entries.end()) return std::nullopt;
  const Entry& entry = found->second;
  if (!entry.used.load(std::memory_order_relaxed)) entry.used.store(true, std::memory_order_relaxed);
  return entry.value;
}

ChunkCache::Value ChunkCache::keep(const Key& key, Value value) {
  Shard& shard = shards_[shard_of(key)];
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

  while (shard.bytes > shard_bytes_ && shard.entries.size() > 1) {
    const auto oldest = shard.entries.find(shard.clock.front());
    shard.clock.pop_front();
    if (oldest == shard.entries.end()) continue;
    if (oldest->first == key || oldest->second.used.exchange(false, std::memory_order_relaxed)) {
      shard.clock.push_back(oldest->first);
    } else {
      shard.bytes -= cached_bytes(oldest->second.value);
      shard.entries.erase(oldest);
    }
  }
  return value;
}

std::optional<ChunkCache::Value> ChunkCache::take(const Key& key) {
  Shard& shard = shards_[shard_of(key)];
  const std::scoped_lock lock(shard.mutex);
  const auto found = shard.entries.find(key);
  if (found == shard.entries.end()) return std::nullopt;
  Value value = std::move(found->second.value);
  shard.bytes -= cached_bytes(value);
  shard.entries.erase(found);
  if (shard.clock.size() > 2 * shard.entries.size())
    std::erase_if(shard.clock, [&](const Key& listed) { return !shard.entries.contains(listed); });
  return value;
}

std::uint64_t ChunkCache::memory_bytes() const {
  std::uint64_t bytes = 0;
  for (const Shard& shard : shards_) {
    const std::shared_lock lock(shard.mutex);
    bytes += shard.bytes;
  }
  return bytes;
}

}  // namespace cairn
