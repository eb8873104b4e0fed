#pragma once

#include <atomic>
#include <map>
#include <mutex>
#include <unordered_map>

#include "light/light_flood.hpp"
#include "view/shown_world.hpp"
#include "view/slot_reader.hpp"

namespace cairn {

/// Says which chunks differ between two versions of a world.
struct WorldChanges {
  bool everything = false;
  std::vector<std::pair<int, Box>> chunks{};  ///< Each has a tier, and the indices of chunks in it.

  bool empty() const { return !everything && chunks.empty(); }
  bool touch_chunk(const TierChunk& place) const;
  bool touch_light_of(const TierChunk& place) const;
};

/// Makes and caches the light volumes of a world and of its objects' models. Volumes depend only on the voxels, so
/// what the cache holds never changes an image.
class Lamplight {
 public:
  /// Holds the light of one world or model.
  class Field;

  /// It is null for a chunk that no lamp lights.
  using VolumePtr = std::shared_ptr<const LightVolume>;

  Lamplight();
  Lamplight(const Lamplight&) = delete;
  Lamplight& operator=(const Lamplight&) = delete;
  ~Lamplight();

  /// Starts a frame, and drops only the volumes that are near what has changed since the last. `ground` is the height
  /// of a floor that light cannot pass. The cache then keeps within about `budget` bytes.
  Result<WorldChanges> follow(const ShownWorld& world, std::optional<double> ground, std::size_t budget);

  /// These return null if there is no emissive material. A model's field lasts until a frame does not ask for it.
  Field* world() const;
  Field* model(const ShownWorld& model);

  /// Identifies a field. No two fields of one cache ever have the same number, and the world's is 0.
  static std::uint32_t number_of(const Field& field);

  /// Returns nothing if some of the chunks that it needs are still loading. It is thread-safe.
  Result<std::optional<VolumePtr>> volume(Field& field, const TierChunk& place, Loading loading);

  /// Returns how many volumes have been flooded so far.
  std::uint64_t flood_count() const { return flood_count_; }

 private:
  struct Entry;
  using EntryPtr = std::shared_ptr<Entry>;
  using Entries = std::unordered_map<TierChunk, EntryPtr, TierChunkHash>;

  /// Returns null if the chunk is still loading.
  Result<EntryPtr> lamps_of(Field& field, const TierChunk& place, Loading loading);

  /// Adds the lamps that may light `place` to `input`, and their owners to `held`. Returns false if any are loading.
  Result<bool> gather_lamps(Field& field, const TierChunk& place, Loading loading, FloodInput& input,
                            std::vector<EntryPtr>& held);

  EntryPtr find(Entries& entries, const TierChunk& place, bool add);
  void charge(Entry& entry, std::size_t bytes);
  void evict_older_half();

  std::atomic<std::size_t> bytes_ = 0;  // It comes first, because the entries subtract from it as they are destroyed.
  std::size_t budget_ = 0;
  std::unique_ptr<Field> world_;
  std::map<const WorldState*, std::unique_ptr<Field>> models_;
  std::mutex mutex_;
  std::uint64_t clock_ = 0;
  std::uint32_t last_number_ = 0;
  std::atomic<std::uint64_t> flood_count_ = 0;
};

}  // namespace cairn
