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

namespace cairn {

/// A chunk that a renderer holds, wherever it stands.
struct ResidentChunk {
  ResidentChunk(Chunk voxels, const Bodies& bodies);

  bool is_solid(Vec3i cell) const {
    return (solid[brick_number(cell)][cell.z & 7] >> (cell_number(cell) & 63) & 1) != 0;
  }

  Chunk chunk;
  SolidMasks solid{};
  bool is_plain = true;  ///< Whether every brick is.

 private:
  friend class Residency;

  std::vector<BrickMask> own_masks_;   // Those of `solid` that the chunk does not have.
  std::shared_ptr<const void> owner_;  // Keeps the address that names it from being reused.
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
  /// Drops everything if they are not the last frame's.
  void set_models(const BlockModels& models);

  /// Must come before a world's sites are asked for in a frame.
  Result<const ShownWorld*> use(const Snapshot& world, std::optional<int> top = {});

  // These three are safe on any number of threads.

  /// Null if the chunk is still on its way, or with `Loading::background`, if there is no room for it.
  Result<const ChunkSite*> site(const ShownWorld& world, const TierChunk& place, Loading loading);
  const ChunkSurface& surface(const ResidentChunk& resident, const Bodies& bodies);
  bool full() const { return bytes_.load(std::memory_order_relaxed) > budget_; }

  void set_budget(std::size_t bytes) { budget_ = bytes; }

  /// Makes room in the middle of a frame, by dropping what it has not used, or if that is not enough, everything.
  void trim();

  /// Drops what this frame did not use, if room is short or what is held has doubled. A frame that is not `whole`
  /// says nothing of what the view needs, so it counts as part of the next.
  void end_frame(bool whole = true);

 private:
  struct Content {
    std::uintptr_t owner = 0;  ///< A source; a block of memory; or for one voxel throughout, the looks.
    std::uint64_t value = 0;   ///< The source's key, or that voxel.
    int layers = kChunkSize;   ///< How many a slice leaves.
    bool coarse = false;

    friend bool operator==(const Content&, const Content&) = default;
  };
  using Place = std::pair<const ShownWorld*, TierChunk>;

  struct Hash {
    std::size_t operator()(const Content& key) const { return (key.owner * 31 + key.value) * 0x9E3779B97F4A7C15 >> 24; }
    std::size_t operator()(const Place& key) const {
      return (*this)(Content{reinterpret_cast<std::uintptr_t>(key.first), TierChunkHash{}(key.second)});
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
    ShownWorld shown;
    bool in_this_frame = false;
  };

  Result<const ResidentChunk*> resident(const ShownWorld& world, const Slot& slot, const TierChunk& place,
                                        Loading loading);
  static std::size_t bytes_of(const ResidentChunk& resident);
  void drop_sites();

  /// Drops the chunks last used before `round`.
  void drop_before(std::uint64_t round);

  Shards<Content, ResidentChunk> chunks_;
  Shards<Place, ChunkSite> sites_;
  std::map<std::pair<const WorldState*, std::optional<int>>, UsedWorld> worlds_;
  BlockModels models_;

  std::atomic<std::size_t> bytes_ = 0;
  std::size_t bytes_after_drop_ = 0;
  std::size_t budget_ = kDefaultMaxMemory;
  std::uint64_t round_ = 1;  ///< Counts frames and trims.
};

}  // namespace cairn
