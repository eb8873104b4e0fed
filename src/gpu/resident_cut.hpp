#pragma once

#include <future>

#include "gpu/cull_volume.hpp"
#include "gpu/heap.hpp"
#include "view/shown_world.hpp"

namespace cairn::gpu {

/// Holds a chunk's surface in the format of one back end.
struct PackedChunk {
  std::vector<std::uint32_t> words;  ///< This is empty if there is nothing to upload.
  /// The back end keeps these on the host.
  std::array<std::uint32_t, 16> notes{};
  std::uint32_t faces = 0;
  std::uint64_t hash = 0;  ///< The hash of the words, which `ResidentCut` sets.
};

/// Packs a chunk, on any thread. The result may depend on the chunk and on its 26 neighbours.
using Packer = std::function<Result<PackedChunk>(const ShownWorld&, const TierChunk&)>;

/// A node of the octree whose leaves are the chunks that a frame shows. It covers one chunk of one tier.
struct Place {
  enum class Role : std::uint8_t { none, leaf, split };

  /// The children are in the order x + 2 z + 4 y.
  static constexpr Vec3i child_offset(int number) { return {number & 1, number >> 2, number >> 1 & 1}; }

  TierChunk chunk;
  Role role = Role::none;
  std::uint8_t occupied = 0;  ///< A bit for each child that is not empty, if `listed`.
  bool listed = false;
  bool ready = false;    ///< Whether `block` and `notes` match the current voxels.
  bool awaited = false;  ///< Whether a job is packing the current voxels.
  /// If it is split, and all that it holds is in leaves of one tier that are ready, this is that tier. Otherwise it is
  /// negative.
  std::int8_t even_tier = -1;
  /// This is set when a role or a block changes, here or below. The back end clears it.
  bool changed = true;
  std::unique_ptr<std::array<Place, 8>> children;

  Block block;
  Block index;              ///< The back end owns this. It is released when the place is no longer split.
  std::uint32_t words = 0;  ///< The number of words of `block` that are in use.
  std::uint32_t faces = 0;
  std::uint32_t used = 0;    ///< The last frame that wanted it, unless it is a leaf now.
  std::uint32_t edited = 0;  ///< The last frame in which an edit rewrote it, or 0.
  std::uint64_t hash = 0;    ///< The hash of the words.
  std::array<std::uint32_t, 16> notes{};
};

struct CutTotals {
  std::uint64_t words = 0;
  std::uint64_t chunks = 0;
  std::uint64_t faces = 0;
};

/// Caches one world's chunks on the device: those of the current cut and, as room allows, those of earlier views.
class ResidentCut {
 public:
  struct Request {
    const Cut& cut;
    const CullVolume& cull_volume;
    Vec3l anchor;
    /// If this is false, chunks are packed in the background, and a place is split only once all its children have
    /// arrived.
    bool wait = true;
    std::uint32_t frame = 0;  ///< The frame's number, which rises from 2.
  };

  ResidentCut(Heap& heap, Packer packer) : heap_(heap), packer_(std::move(packer)) {}
  ResidentCut(const ResidentCut&) = delete;
  ResidentCut& operator=(const ResidentCut&) = delete;
  ~ResidentCut();

  /// Switches to another snapshot. The cost is proportional to the difference between the two.
  Result<void> follow(ShownWorld world);
  const ShownWorld& world() const { return *world_; }

  /// Chooses the leaves, and uploads those that are missing. If the heap is full, `shortfall` estimates by what factor
  /// the cut is too large.
  Result<void> update(const Request& request);
  double shortfall() const { return shortfall_; }

  /// Returns whether every leaf has the tier that the cut asks for.
  bool complete() const { return complete_; }
  const CutTotals& shown() const { return shown_; }

  /// Returns the 4x4x4 root places, indexed by `child_number`. They cover everything within 2^28 voxels of the anchor.
  std::span<Place, kChildren> roots() { return roots_; }

  /// Returns the leaf that contains a voxel, or null.
  const Place* leaf_at(Vec3i voxel);

  /// The back end owns this block, which indexes the roots.
  Block index;

  /// Evicts the blocks that neither this frame nor the last one uses. If there are many, it evicts the older half.
  void evict(std::uint32_t frame);

 private:
  class Chooser;
  struct Job {
    TierChunk chunk;
    PackedChunk packed;
  };

  void clear();
  void drop(Place& place);
  void unload(Place& place);
  void set_role(Place& place, Place::Role role, std::uint32_t frame);
  void count(const Place& place, int sign);
  void place_roots(Vec3l anchor);
  void outdate(Place& place, int tier, const Box& changed);
  Place* find(const TierChunk& chunk);

  Result<PackedChunk> pack(const ShownWorld& world, const TierChunk& chunk) const;
  Result<void> store(Place& place, const PackedChunk& packed, std::uint32_t frame);
  Result<void> pack_now(std::vector<Place*> places, std::uint32_t frame);
  Result<void> take_finished(std::uint32_t frame);
  void start_jobs(std::vector<std::pair<double, Place*>> wishes);
  void tighten(std::uint32_t frame);
  void prune(std::uint32_t frame);

  Heap& heap_;
  Packer packer_;
  std::shared_ptr<const ShownWorld> world_;
  std::array<Place, kChildren> roots_;
  Box reach_;  // The voxels that the roots span.
  CutTotals shown_;
  std::vector<TierChunk> loose_;  // These chunks have spare room, to be rewritten in place.
  double shortfall_ = 1;
  bool complete_ = true;
  std::future<Result<std::vector<Job>>> jobs_;
};

/// Calls `visit(Place&)` for each leaf at or below `place`.
template <typename Visit>
void for_each_leaf(Place& place, Visit&& visit) {
  if (place.role == Place::Role::leaf) visit(place);
  if (place.role != Place::Role::split) return;
  for (Place& child : *place.children) for_each_leaf(child, visit);
}

}  // namespace cairn::gpu
