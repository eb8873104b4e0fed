#pragma once

#include <array>
#include <atomic>
#include <forward_list>
#include <map>
#include <memory>
#include <mutex>
#include <unordered_map>

#include "view/chunk_columns.hpp"
#include "view/sheer_cells.hpp"
#include "view/shown_world.hpp"
#include "view/slot_reader.hpp"
#include "view/surface.hpp"
#include "world/looks.hpp"

namespace cairn {

/// Holds something that is made from a chunk when rays first need it. It is thread-safe.
template <typename T>
class Prepared {
 public:
  /// Adds the memory of what it makes to `bytes`.
  template <typename... Arguments>
  const T& get(std::atomic<std::size_t>& bytes, const Arguments&... arguments) const {
    if (const T* known = ready_.load(std::memory_order_acquire)) return *known;
    std::call_once(once_, [&] {
      made_ = std::make_unique<const T>(arguments...);
      bytes += made_->memory_bytes();
      ready_.store(made_.get(), std::memory_order_release);
    });
    return *made_;
  }

  std::size_t memory_bytes() const { return made_ != nullptr ? made_->memory_bytes() : 0; }

 private:
  mutable std::atomic<const T*> ready_ = nullptr;
  mutable std::unique_ptr<const T> made_;
  mutable std::once_flag once_;
};

/// A chunk in the renderer's cache. Several places may share it.
struct ResidentChunk {
  ResidentChunk(Chunk voxels, const Bodies& bodies);

  bool is_solid(Vec3i cell) const {
    return (solid[brick_number(cell)][cell.z & 7] >> (cell_number(cell) & 63) & 1) != 0;
  }

  /// Returns the voxel that a cell is drawn as.
  Voxel shown_at(Vec3i cell, const MaterialTable& materials) const {
    return sheer_voxel(chunk.at(cell), looks != nullptr ? looks->coverage(cell) : 0, cell, materials);
  }

  Chunk chunk;
  std::unique_ptr<const Looks> looks;  ///< This is null if the chunk has none.
  bool is_plain = true;                ///< Whether `Bodies::is_plain` holds for every brick.
  mutable std::atomic<std::uint64_t> last_used = 0;
  Prepared<ChunkColumns> columns;
  Prepared<ChunkSurface> surface;
  Prepared<NonSolids> non_solids;
  std::vector<SheerGroup> sheer;
  SolidMasks solid{};

 private:
  friend class Residency;

  std::vector<BrickMask> own_masks_;   // These are the masks of `solid` that differ from the chunk's own.
  std::shared_ptr<const void> owner_;  // This keeps the address in the cache key from being reused.
  std::uint64_t serial_ = 0;           // This counts the chunks that entered the cache before it.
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

  // The next seven functions are thread-safe.

  /// Returns null if the chunk is still loading or, with `Loading::background`, if the cache is full.
  Result<const ChunkSite*> site(const ShownWorld& world, const TierChunk& place, Loading loading);
  /// Returns null unless `site` has found the place since the cache was last trimmed or a world changed.
  const ChunkSite* find_site(const ShownWorld& world, const TierChunk& place);
  const ChunkSurface& surface(const ResidentChunk& of) { return of.surface.get(bytes_, of.chunk, of.solid); }
  const ChunkColumns& columns(const ResidentChunk& of) { return of.columns.get(bytes_, of.chunk, of.solid); }
  const NonSolids& non_solids(const ResidentChunk& of, const Bodies& bodies) {
    return of.non_solids.get(bytes_, of.chunk, of.solid, bodies);
  }
  const FluidSurface& fluid_surface(const FluidChunks& chunks, const MaterialTable& table);
  bool full() const {
    return bytes_.load(std::memory_order_relaxed) + site_bytes_.load(std::memory_order_relaxed) > budget_;
  }

  void set_budget(std::size_t bytes) { budget_ = bytes; }

  /// Makes room in the middle of a frame. It evicts the chunks that the frame has not used, or all if that is too
  /// little. If the last frame did not fit either, it keeps most of the cache for the next.
  void trim();

  /// Evicts the chunks that this frame did not use, if the cache is full or has grown much. A frame that is not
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
  /// The sites of 4x4x4 places share an entry, which keeps the table small enough for the processor's cache.
  struct SiteBlock {
    std::array<const ChunkSite*, kChildren> sites{};
    std::forward_list<ChunkSite> own;  ///< The places of air share `air_site_`.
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

  /// Remembers that a generated chunk is air, as most are.
  struct KnownAir {
    std::shared_ptr<const void> owner;
    std::uint64_t last_used = 0;
  };

  struct UsedWorld {
    ShownWorld shown;
    bool in_this_frame = false;
  };

  Result<const ResidentChunk*> resident(const ShownWorld& world, const Slot& slot, const TierChunk& place,
                                        Loading loading);
  bool is_known_air(const Content& content);
  void remember_air(const Content& content, std::shared_ptr<const void> owner);
  static std::size_t bytes_of(const ResidentChunk& resident);
  void drop_sites();

  /// Evicts the chunks that were last used before `round`.
  void drop_before(std::uint64_t round);
  void drop_newest(std::size_t kept_bytes);
  template <typename IsStale>
  void drop(const IsStale& is_stale);

  Shards<Content, ResidentChunk> chunks_;
  const ResidentChunk air_{Chunk{}, Bodies{}};
  const ChunkSite air_site_{&air_};
  Shards<Content, KnownAir> known_air_;
  Shards<Place, SiteBlock> sites_;
  Shards<FluidChunks, FluidSurface> fluids_;  ///< An entry is evicted with any of its chunks.
  std::map<std::pair<const WorldState*, std::optional<int>>, UsedWorld> worlds_;
  std::map<std::weak_ptr<const MaterialList>, std::weak_ptr<const MaterialTable>, std::owner_less<>> tables_;
  BlockModels models_;

  std::atomic<std::size_t> bytes_ = 0;
  std::atomic<std::size_t> site_bytes_ = 0;
  std::atomic<std::uint64_t> serials_ = 0;
  std::size_t bytes_after_drop_ = 0;
  std::size_t budget_ = kDefaultMaxMemory;
  std::uint64_t round_ = 1;  ///< Counts frames and trims.
  // These are the first rounds of this frame and of the last, and whether each was trimmed.
  std::uint64_t frame_start_ = 1;
  std::uint64_t last_frame_start_ = 1;
  bool overflows_ = false;
  bool overflowed_ = false;
};

}  // namespace cairn
