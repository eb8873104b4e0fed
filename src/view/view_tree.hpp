#pragma once

#include <atomic>
#include <mutex>
#include <optional>

#include "lod/cut.hpp"
#include "view/residency.hpp"
#include "world/world_state.hpp"

namespace cairn {

/// Up to 64 boxes, laid out to be tested many at a time.
struct BoxSet {
  alignas(64) Planes<std::array<float, kChildren>> planes{};
  std::uint64_t occupied = 0;

  void set(int number, const Planes<float>& box) {
    for (int plane = 0; plane < 6; ++plane) planes[plane][number] = box[plane];
    occupied |= std::uint64_t{1} << number;
  }
};

/// The chunks that one frame draws of one world, as a tree of boxes for rays to walk. Its floats are relative to an
/// anchor, which is near the camera.
///
/// The tree grows as rays reach it, from any thread, so a frame loads and prepares only what it looks at. What cannot
/// be loaded is left out, and spoils the frame through `error`.
class ViewTree {
 public:
  struct Leaf {
    TierChunk place;
    glm::vec3 corner{};
    float cell_size = 1;
    unsigned seams = 0;  ///< A bit for each `Face` beyond which a finer tier is shown.
    const ChunkSite* site = nullptr;
    const ChunkSurface* surface = nullptr;
    std::uint64_t bricks = 0;          ///< Those that show anything.
    std::uint64_t shading_bricks = 0;  ///< Those that may cast a shadow.
    /// For each `Face`, the clear cells there that meet their like in the next chunk. Null if the chunk has none.
    std::unique_ptr<std::array<SideMask, 6>> inner;

    /// Those of a clear patch's faces.
    std::uint64_t inner_faces(const Patch& patch) const {
      return patch.is_on_chunk_side() ? (*inner)[static_cast<int>(patch.face)][patch.place_on_side()] : 0;
    }

    /// Whether `patch` is on a side of the chunk that may stand above the finer ground beyond it.
    bool is_seam(const Patch& patch) const {
      return (seams >> static_cast<int>(patch.face) & 1) != 0 && patch.is_on_chunk_side();
    }
  };

  /// 4x4x4 children in Morton order, x lowest and y highest. A leaf of twice their size takes the first of eight
  /// places.
  struct Branch {
    BoxSet boxes;
    std::uint64_t leaves = 0;
    std::uint64_t double_leaves = 0;
    TierChunk first;  ///< The first child.
    mutable std::array<std::atomic<const void*>, kChildren> children{};

    ~Branch();
  };

  /// The tree lasts as long as what `residency` hands out. With `Loading::background`, a chunk stands in for its finer
  /// ones until all of them are at hand, and only the coarsest tier is ever waited for.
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

  /// The chunk of the same tier at offset (x, y, z) from `leaf`, where `number` is 13 + x + 3 y + 9 z.
  const ResidentChunk& neighbor(const Leaf& leaf, int number) {
    const ResidentChunk* known = leaf.site->around[number].load(std::memory_order_acquire);
    return known != nullptr ? *known : find_neighbor(leaf, number);
  }

  /// The same for the chunk that holds `cell`, which is counted from the leaf's corner.
  const ResidentChunk& chunk_around(const Leaf& leaf, Vec3i cell) {
    const Vec3i chunk = chunk_of(cell) + 1;
    return neighbor(leaf, chunk.x + 3 * chunk.y + 9 * chunk.z);
  }

  /// What is shown at a full-detail voxel, and its tier.
  std::pair<Voxel, int> shown_at(Vec3i voxel);

  /// The colour of a solid cell, which may have to come from the top of its run.
  Color color_at(int tier, Vec3i cell);

  /// Once no rays are walking: why some of the world is missing, if it is; whether any of it is coarser than the cut
  /// asks; and the chunks that were seen to be split.
  const std::optional<Error>& error() const { return error_; }
  bool has_stand_ins() const { return stand_ins_; }
  std::span<const TierChunk> split_chunks() const { return split_; }

 private:
  class BranchMaker;

  /// The value, or else a default one, and then the frame has failed.
  template <typename T>
  T value_or_fail(Result<T> result) {
    if (result) return std::move(*result);
    const std::scoped_lock lock(mutex_);
    if (!error_) error_ = std::move(result.error());
    return {};
  }

  const Branch& grow_branch(const Branch& parent, int number);
  const Leaf& grow_leaf(const Branch& parent, int number);
  void join_media(Leaf& leaf);
  const ResidentChunk& find_neighbor(const Leaf& leaf, int number);

  /// Air if it cannot be loaded, and null if it is on its way.
  const ChunkSite* site_at(const TierChunk& place, Loading loading);

  const ChunkSite& air_site();

  /// As `Cut::splits`, but not before the finer chunks are at hand.
  bool splits(const TierChunk& place);

  const ShownWorld* shown_;
  const WorldState* world_;
  Cut cut_;
  Vec3l anchor_;
  Residency* residency_;
  Loading loading_;
  int coarsest_;  ///< Of the tiers that may be shown.
  std::atomic<bool> stand_ins_ = false;
  std::mutex mutex_;
  std::optional<Error> error_;
  std::vector<TierChunk> split_;
  std::unique_ptr<Branch> root_;
};

}  // namespace cairn
