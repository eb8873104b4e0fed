#include "trace/surface_cache.hpp"

namespace cairn {

const ChunkSurface& SurfaceCache::get(const Chunk& chunk) {
  // Addresses are even, so the two kinds of key cannot meet. An entry holds its chunk, so the address is not reused.
  const std::uint64_t key = chunk.is_uniform() ? std::uint64_t{chunk.uniform().bits()} << 1 | 1
                                               : reinterpret_cast<std::uintptr_t>(chunk.identity());
  Shard& shard = shards_[(key * 0x9E3779B97F4A7C15 >> 32) % shards_.size()];
  const std::scoped_lock lock(shard.mutex);
  Entry& entry = shard.entries[key];
  if (entry.surface == nullptr) {
    entry.surface = std::make_unique<const ChunkSurface>(chunk);
    shard.bytes += entry.surface->memory_bytes();
  }
  if (std::exchange(entry.last_frame, frame_) != frame_) shard.bytes_this_frame += entry.surface->memory_bytes();
  return *entry.surface;
}

void SurfaceCache::end_frame() {
  // Enough to turn round in an ordinary map without building anything twice.
  constexpr std::size_t kSpareBytes = std::size_t{64} << 20;
  for (Shard& shard : shards_) {
    if (shard.bytes > 2 * shard.bytes_this_frame + kSpareBytes / shards_.size()) {
      std::erase_if(shard.entries, [&](const auto& entry) { return entry.second.last_frame != frame_; });
      shard.bytes = shard.bytes_this_frame;
    }
    shard.bytes_this_frame = 0;
  }
  ++frame_;
}

std::size_t SurfaceCache::memory_bytes() const {
  std::size_t bytes = 0;
  for (const Shard& shard : shards_) bytes += shard.bytes;
  return bytes;
}

}  // namespace cairn
