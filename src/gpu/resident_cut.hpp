#pragma once

#include <future>

#include "gpu/cull_volume.hpp"
#include "gpu/heap.hpp"
#include "view/shown_world.hpp"

namespace cairn::gpu {

/// A chunk's surface, as a back end wants it on the device.
struct PackedChunk {
  std::vector<std::uint32_t> words;  ///< None if nothing is to be uploaded.
  /// What the back end keeps on the host.
  std::array<std::uint32_t, 16> notes{};
  std::uint32_t faces = 0;
  std::uint64_t hash = 0;  ///< Of the words. `ResidentCut` sets it.
};

/// It is called on any thread. The result may depend on the chunk and on the 26 around it.
using Packer = std::function<Result<PackedChunk>(const ShownWorld&, const TierChunk&)>;

/// The space of one chunk of one tier, in an octree whose leaves are what a frame shows.
struct Place {
  enum class Role : std::uint8_t { none, leaf, split };

  /// In the order x + 2 z + 4 y.
  static constexpr Vec3i child_offset(int number) { return {number & 1, number >> 2, number >> 1 & 1}; }

  TierChunk chunk;
  Role role = Role::none;
  std::uint8_t occupied = 0;  ///< The children that hold anything, if `listed`.
  bool listed = false;
  bool ready = false;        ///< Whether `block` and `notes` are those of today's voxels.
  bool awaited = false;      ///< Whether a job is packing today's voxels.
  bool only_leaves = false;  ///< Whether it is split into leaves that are all ready.
  bool settled = false;      ///< Whether it is split, and nothing below it is missing or outdated.
  /// Set when a role or a block changes, here or below. The back end clears it.
  bool changed = true;
  std::unique_ptr<std::array<Place, 8>> children;

  Block block;
  Block index;              ///< The back end's own. It is released when the place is no longer split.
  std::uint32_t words = 0;  ///< Those of `block` that are in use.
  std::uint32_t faces = 0;
  std::uint32_t used = 0;    ///< The last frame that wanted it, unless it is a leaf now.
  std::uint32_t edited = 0;  ///< The last frame in which an edit rewrote it, or 0.
  std::uint64_t hash = 0;    ///< Of the words.
  std::array<std::uint32_t, 16> notes{};
};

struct CutTotals {
  std::uint64_t words = 0;
  std::uint64_t chunks = 0;
  std::uint64_t faces = 0;
};

/// The chunks of one world that are on the device: those of a view's cut, and as room allows, those of earlier views.
class ResidentCut {
 public:
  struct Request {
    const Cut& cut;
    const CullVolume& cull_volume;
    Vec3l anchor;
    /// If not, a place is split only once all its children have arrived, and they are packed in the background.
    bool wait = true;
    std::uint32_t frame = 0;  ///< From 2, and rising.
  };

  ResidentCut(Heap& heap, Packer packer) : heap_(heap), packer_(std::move(packer)) {}
  ResidentCut(const ResidentCut&) = delete;
  ResidentCut& operator=(const ResidentCut&) = delete;
  ~ResidentCut();

  /// Moves on to another snapshot, at a cost that follows where the two differ.
  Result<void> follow(ShownWorld world);
  const ShownWorld& world() const { return *world_; }

  /// Chooses the leaves, and uploads those that are missing. If that fails for want of room, `shortfall` estimates how
  /// many times too large the cut is.
  Result<void> update(const Request& request);
  double shortfall() const { return shortfall_; }

  /// Whether the leaves are the cut's own.
  bool complete() const { return complete_; }
  const CutTotals& shown() const { return shown_; }

  /// 4x4x4 places of one tier, by `child_number`, that hold all within 2^28 voxels of the anchor.
  std::span<Place, kChildren> roots() { return roots_; }

  /// Null if none holds that voxel.
  const Place* leaf_at(Vec3i voxel);

  /// The back end's own, for the roots.
  Block index;

  /// Releases the blocks that this frame and the last do not want, or if they are many, the older half.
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
  std::vector<TierChunk> loose_;  // Those with room to be rewritten in place.
  std::optional<std::pair<Cut, CullVolume>> last_view_;
  std::uint32_t last_frame_ = 0;
  std::uint32_t moved_frame_ = 0;  // The last in which the view changed.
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
