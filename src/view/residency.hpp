#pragma once

#include <array>
#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <unordered_map>

#include "view/shown_world.hpp"
#include "view/slot_reader.hpp"
#include "view/surface.hpp"
#include "world/looks.hpp"

namespace cairn {

/// A chunk in the renderer's cache. Several places may share it.
struct ResidentChunk {
  ResidentChunk(Chunk voxels, const Bodies& bodies);

  bool is_solid(Vec3i cell) const {
    return (solid[brick_number(cell)][cell.z & 7] >> (cell_number(cell) & 63) & 1) != 0;
  }

  Chunk chunk;
  std::unique_ptr<const Looks> looks;  ///< This is null if the chunk has none.
  SolidMasks solid{};
  bool is_plain = true;  ///< Whether `Bodies::is_plain` holds for every brick.

 private:
  friend class Residency;

  std::vector<BrickMask> own_masks_;   // These are the masks of `solid` that differ from the chunk's own.
  std::shared_ptr<const void> owner_;  // This keeps the address in the cache key from being reused.
  mutable std::once_flag built_;
  mutable std::unique_ptr<const ChunkSurface> surface_;
  mutable std::atomic<std::uint64_t> last_used_ = 0;
};

/// Records which cached chunk stands at one place of one snapshot.
struct ChunkSite {
  const ResidentChunk* resident = nullptr;

  /// The neighbours in the same tier, filled in on demand. The one at offset (x, y, z) has index 13 + x + 3 y + 9 z.
  mutable std::array<std::atomic<const ResidentChunk*>, 27> around{};
};

/// Caches the chunks that a renderer's recent frames reached, with their surfaces. Chunks are immutable, so only the
/// new ones are prepared after an edit. The pointers that it returns are valid until `trim` or `end_frame`.
class Residency {
 public:
  /// Empties the cache if the models differ from the last frame's.
  void set_models(const BlockModels& models);

  /// Registers a world for this frame. Call it before asking for the world's sites.
  Result<const ShownWorld*> use(const Snapshot& world, std::optional<int> top = {});

  /// Holds the chunk at each of `kFluidNeighbors`, or null where its fluid does not reach.
  using FluidChunks = std::array<const ResidentChunk*, kFluidNeighbors.size()>;

  // The next four functions are thread-safe.

  /// Returns null if the chunk is still loading or, with `Loading::background`, if the cache is full.
  Result<const ChunkSite*> site(const ShownWorld& world, const TierChunk& place, Loading loading);
  const ChunkSurface& surface(const ResidentChunk& resident, const Bodies& bodies);
  const FluidSurface& fluid_surface(const FluidChunks& chunks, const MaterialTable& table);
  bool full() const { return bytes_.load(std::memory_order_relaxed) > budget_; }

  void set_budget(std::size_t bytes) { budget_ = bytes; }

  /// Makes room in the middle of a frame. It evicts the chunks that the frame has not used, or all if that is too
  /// little.
  void trim();

  /// Evicts the chunks that this frame did not use, if the cache is full or has doubled in size. A frame that is not
  /// `whole` does not show what the view needs, so it counts as part of the next frame.
  void end_frame(bool whole = true);

 private:
  struct Content {
    /// The address of the source, of the chunk's memory or, if uniform, of the material table.
    std::uintptr_t owner = 0;
    std::uint64_t value = 0;  ///< The source's key, or the voxel of a uniform chunk.
    int layers = kChunkSize;  ///< The number of layers that the slice keeps.
    bool coarse = false;

    friend bool operator==(const Content&, const Content&) = default;
  };
  using Place = std::pair<const ShownWorld*, TierChunk>;

  struct Hash {
    std::size_t operator()(const Content& key) const { return (key.owner * 31 + key.value) * 0x9E3779B97F4A7C15 >> 24; }
    std::size_t operator()(const Place& key) const {
      return (*this)(Content{reinterpret_cast<std::uintptr_t>(key.first), TierChunkHash{}(key.second)});
    }
    std::size_t operator()(const FluidChunks& key) const {
      std::size_t hash = 0;
      for (const ResidentChunk* chunk : key) hash = (*this)(Content{reinterpret_cast<std::uintptr_t>(chunk), hash});
      return hash;
    }
  };

  /// A hash map, sharded so that many threads can insert at once. Its values never move.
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
    ShownWorld shown;
    bool in_this_frame = false;
  };

  Result<const ResidentChunk*> resident(const ShownWorld& world, const Slot& slot, const TierChunk& place,
                                        Loading loading);
  static std::size_t bytes_of(const ResidentChunk& resident);
  void drop_sites();

  /// Evicts the chunks that were last used before `round`.
  void drop_before(std::uint64_t round);

  Shards<Content, ResidentChunk> chunks_;
  Shards<Place, ChunkSite> sites_;
  Shards<FluidChunks, FluidSurface> fluids_;  ///< An entry is evicted with any of its chunks.
  std::map<std::pair<const WorldState*, std::optional<int>>, UsedWorld> worlds_;
  std::map<std::weak_ptr<const MaterialList>, std::weak_ptr<const MaterialTable>, std::owner_less<>> tables_;
  BlockModels models_;

  std::atomic<std::size_t> bytes_ = 0;
  std::size_t bytes_after_drop_ = 0;
  std::size_t budget_ = kDefaultMaxMemory;
  std::uint64_t round_ = 1;  ///< Counts frames and trims.
};

}  // namespace cairn
