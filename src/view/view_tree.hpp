#pragma once

#include <atomic>
#include <memory_resource>
#include <mutex>
#include <optional>

#include "lod/cut.hpp"
#include "view/residency.hpp"
#include "world/world_state.hpp"

namespace cairn {

/// Holds up to 64 boxes as a structure of arrays, for SIMD tests.
struct BoxSet {
  alignas(64) Planes<std::array<float, kChildren>> planes{};
  std::uint64_t occupied = 0;

  void set(int number, const Planes<float>& box) {
    for (int plane = 0; plane < 6; ++plane) planes[plane][number] = box[plane];
    occupied |= std::uint64_t{1} << number;
  }
};

/// A 64-wide BVH over the chunks that one frame draws of one world. Its floats are relative to an anchor near the
/// camera.
///
/// The tree is built lazily as rays reach it, from any thread, so a frame loads and prepares only what it sees. A chunk
/// that cannot be loaded is left out, and `error` then fails the frame.
class ViewTree {
 public:
  struct Leaf {
    TierChunk place;
    glm::vec3 corner{};
    float cell_size = 1;
    float per_cell = 1;
    unsigned seams = 0;  ///< A bit for each `Face` beyond which a finer tier is shown.
    const ChunkSite* site = nullptr;
    mutable std::atomic<std::uint32_t> loading_neighbors = 0;  ///< Those that this frame has already done without.
    std::span<const SheerGroup> sheer;
    const NonSolids* non_solids = nullptr;  ///< This is null if the chunk is plain.
    const FluidSurface* fluids = nullptr;   ///< This is null if no water or lava shows.
    std::uint64_t non_solid_bricks = 0;     ///< A bit for each brick in which either has anything visible.
    /// For each `Face`, this marks the transparent cells whose medium continues in the next chunk. It is null if the
    /// chunk has no transparent cells.
    std::array<SideMask, 6>* inner = nullptr;

    /// Returns the faces of a transparent patch whose medium continues in the next chunk.
    std::uint64_t inner_faces(const Patch& patch) const {
      return patch.is_on_chunk_side() ? (*inner)[static_cast<int>(patch.face)][patch.place_on_side()] : 0;
    }

    /// Returns whether `patch` lies on a seam: a side of the chunk that may stand above the finer tier beyond it.
    bool is_seam(const Patch& patch) const {
      return (seams >> static_cast<int>(patch.face) & 1) != 0 && patch.is_on_chunk_side();
    }
  };

  /// An interior node has 4x4x4 children in Morton order, with x in the lowest bit and y in the highest. A leaf of
  /// twice their size takes the first of the eight slots that it covers.
  struct Branch {
    BoxSet boxes;
    std::uint64_t leaves = 0;
    std::uint64_t double_leaves = 0;
    TierChunk first;  ///< The first child.
    mutable std::array<std::atomic<const void*>, kChildren> children{};
  };

  /// The tree is valid for as long as the residency's chunks are. With `Loading::background`, a chunk stands in for its
  /// finer ones until all of them are loaded, and only the coarsest tier is waited for.
  ViewTree(const ShownWorld& world, const Cut& cut, Vec3l anchor, Residency& residency,
           Loading loading = Loading::wait);

  const WorldState& world() const { return *world_; }
  const MaterialTable& render_materials() const { return *shown_->render_materials; }
  Vec3l anchor() const { return anchor_; }
  const Branch& root() const { return *root_; }

  const Branch& branch(const Branch& parent, int number) {
    const void* known = parent.children[number].load(std::memory_order_acquire);
    return known != nullptr ? *static_cast<const Branch*>(known) : grow_branch(parent, number);
  }

  const Leaf& leaf(const Branch& parent, int number) {
    const void* known = parent.children[number].load(std::memory_order_acquire);
    return known != nullptr ? *static_cast<const Leaf*>(known) : grow_leaf(parent, number);
  }

  const ChunkSurface& surface(const Leaf& leaf) { return residency_->surface(*leaf.site->resident); }
  const ChunkColumns& columns(const Leaf& leaf) { return residency_->columns(*leaf.site->resident); }

  /// Returns the chunk of the same tier at offset (x, y, z) from `leaf`, where `number` is 13 + x + 3 y + 9 z.
  const ResidentChunk& neighbor(const Leaf& leaf, int number) {
    const ResidentChunk* known = leaf.site->around[number].load(std::memory_order_acquire);
    return known != nullptr ? *known : find_neighbor(leaf, number);
  }

  /// Returns the neighbour that contains `cell`, which is relative to the leaf's corner.
  const ResidentChunk& chunk_around(const Leaf& leaf, Vec3i cell) {
    const Vec3i chunk = chunk_of(cell) + 1;
    return neighbor(leaf, chunk.x + 3 * chunk.y + 9 * chunk.z);
  }

  /// Returns the chunk that is drawn at the position of a full-detail voxel. It may be empty.
  TierChunk place_at(Vec3i voxel);

  /// Returns the cell that is drawn at the position of a full-detail voxel, and its tier. A point at `height` in the
  /// voxel is in air if it is above the level of the fluid there.
  std::pair<Voxel, int> shown_at(Vec3i voxel, float height);

  /// Returns the colour of a solid cell. An uncoloured one takes it from the top of its run.
  Color color_at(int tier, Vec3i cell);

  /// Call these after traversal. They return why part of the world is missing, whether any of it is coarser than the
  /// cut asks, and the chunks that were split.
  const std::optional<Error>& error() const { return error_; }
  bool has_stand_ins() const { return stand_ins_; }
  std::span<const TierChunk> split_chunks() const { return split_; }

 private:
  class BranchMaker;

  /// Returns the value. On failure, it records the error for the frame and returns a default value.
  template <typename T>
  T value_or_fail(Result<T> result) {
    if (result) return std::move(*result);
    const std::scoped_lock lock(mutex_);
    if (!error_) error_ = std::move(result.error());
    return {};
  }

  template <typename T>
  T& allocate() {
    static_assert(std::is_trivially_destructible_v<T>);
    std::unique_lock lock(mutex_);
    void* const room = arena_.allocate(sizeof(T), alignof(T));
    lock.unlock();
    return *new (room) T{};
  }

  const Branch& grow_branch(const Branch& parent, int number);
  const Leaf& grow_leaf(const Branch& parent, int number);
  void join_media(Leaf& leaf);
  void add_fluids(Leaf& leaf);
  const ResidentChunk& find_neighbor(const Leaf& leaf, int number);

  /// Returns air if the chunk cannot be loaded, and null if it is still loading.
  const ChunkSite* site_at(const TierChunk& place, Loading loading);

  /// Follows `Cut::splits`, but only once the finer chunks are loaded.
  bool splits(const TierChunk& place);

  const ShownWorld* shown_;
  const WorldState* world_;
  Cut cut_;
  Vec3l anchor_;
  Residency* residency_;
  const ChunkSite* air_;
  Loading loading_;
  int coarsest_;  ///< The coarsest tier that may be shown.
  std::atomic<bool> stand_ins_ = false;
  std::mutex mutex_;
  std::optional<Error> error_;
  std::vector<TierChunk> split_;
  std::pmr::monotonic_buffer_resource arena_;  ///< This holds the branches and the leaves.
  const Branch* root_ = nullptr;
};

}  // namespace cairn
