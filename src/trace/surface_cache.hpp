#pragma once

#include <array>
#include <memory>
#include <mutex>
#include <unordered_map>

#include "trace/surface.hpp"

namespace cairn {

/// The surfaces of the chunks that recent frames reached. An edit makes new chunks, so nothing here is ever stale.
class SurfaceCache {
 public:
  /// Builds the surface if need be. It lives until `end_frame`, at least. Safe on any number of threads.
  const ChunkSurface& get(const Chunk& chunk);

  /// Drops the surfaces that this frame did not use, once they far outweigh those that it did.
  void end_frame();

  /// With the chunks that the surfaces keep alive.
  std::size_t memory_bytes() const;

 private:
  struct Entry {
    std::unique_ptr<const ChunkSurface> surface;
    std::uint64_t last_frame = 0;
  };

  struct alignas(64) Shard {
    std::mutex mutex;
    std::unordered_map<std::uint64_t, Entry> entries;
    std::size_t bytes = 0;
    std::size_t bytes_this_frame = 0;
  };

  std::array<Shard, 32> shards_;
  std::uint64_t frame_ = 1;
};

}  // namespace cairn
