#pragma once

#include <array>
#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <unordered_map>

#include "lod/cut.hpp"
#include "trace/slot_reader.hpp"
#include "trace/surface.hpp"
#include "world/world_state.hpp"

namespace cairn {

/// A chunk that a renderer holds, wherever it stands.
struct ResidentChunk {
  explicit ResidentChunk(Chunk voxels);

  Chunk chunk;
  std::array<const std::uint64_t*, kChildren> opaque{};  ///< Each brick's mask of that layer, for ambient occlusion.

 private:
  friend class Residency;

  std::shared_ptr<const void> source_identity_;
  mutable std::once_flag built_;
  mutable std::unique_ptr<const ChunkSurface> surface_;
  mutable std::atomic<std::uint64_t> last_used_ = 0;
};

/// One place of one snapshot.
struct ChunkSite {
  const ResidentChunk* resident = nullptr;

  /// The chunks of its tier around it, as they are found: offset (x, y, z) is at 13 + x + 3 y + 9 z.
  mutable std::array<std::atomic<const ResidentChunk*>, 27> around{};
};

/// The chunks that a renderer's recent frames reached, with their surfaces. Chunks never change, so after an edit only
/// the new ones are prepared. What it hands out lasts until `trim` or `end_frame`.
class Residency {
 public:
  /// Must come before a world's sites are asked for in a frame.
  void use(const Snapshot& world);

  // These three are safe on any number of threads.

  /// Null if the chunk is still on its way, or with `Loading::background`, if there is no room for it.
  Result<const ChunkSite*> site(const WorldState& world, const TierChunk& place, Loading loading);
  const ChunkSurface& surface(const ResidentChunk& resident);
  bool full() const { return bytes_.load(std::memory_order_relaxed) > budget_; }

  void set_budget(std::size_t bytes) { budget_ = bytes; }

  /// Makes room in the middle of a frame, by dropping what it has not used, or if that is not enough, everything.
  void trim();

  /// Drops what this frame did not use, if room is short or what is held has doubled.
  void end_frame();

  std::size_t memory_bytes() const { return bytes_; }

 private:
  /// What a chunk is: a key of a source, a block of memory, or one voxel throughout.
  using Content = std::pair<std::uint64_t, std::uint64_t>;
  using Place = std::pair<const WorldState*, TierChunk>;

  struct Hash {
    std::size_t operator()(const Content& key) const {
      return (key.first * 31 + key.second) * 0x9E3779B97F4A7C15 >> 24;
    }
    std::size_t operator()(const Place& key) const {
      return (*this)(Content(reinterpret_cast<std::uintptr_t>(key.first), TierChunkHash{}(key.second)));
    }
  };

  /// A map that many threads can add to. Its values never move.
  template <typename Key, typename Value>
  struct Shards {
    struct alignas(64) Shard {
      std::mutex mutex;
      std::unordered_map<Key, Value, Hash> values;
    };
    Shard& of(const Key& key) { return all[Hash{}(key) % all.size()]; }
    std::array<Shard, 32> all;
  };

  struct UsedWorld {
    Snapshot snapshot;  ///< Keeps its address from being reused while sites name it.
    bool in_this_frame = false;
  };

  Result<const ResidentChunk*> resident(const Index& index, const Slot& slot, Vec3i place, Loading loading);
  static std::size_t bytes_of(const ResidentChunk& resident);
  void drop_sites();

  /// Drops the chunks last used before `round`.
  void drop_before(std::uint64_t round);

  Shards<Content, ResidentChunk> chunks_;
  Shards<Place, ChunkSite> sites_;
  std::map<const WorldState*, UsedWorld> worlds_;

  std::atomic<std::size_t> bytes_ = 0;
  std::size_t bytes_after_drop_ = 0;
  std::size_t budget_ = kDefaultMaxMemory;
  std::uint64_t round_ = 1;  ///< Counts frames and trims.
};

}  // namespace cairn
