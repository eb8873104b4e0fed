#pragma once

#include <atomic>
#include <mutex>
#include <optional>

#include "lod/cut.hpp"
#include "trace/surface_cache.hpp"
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
    const ChunkSurface* surface = nullptr;
    mutable std::array<std::atomic<const ChunkSurface*>, 27> around{};  ///< Filled by `neighbor`.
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

  /// `world` and `surfaces` must outlive the tree.
  ViewTree(const WorldState& world, const Cut& cut, Vec3l anchor, SurfaceCache& surfaces);

  const WorldState& world() const { return *world_; }
  const Cut& cut() const { return cut_; }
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
  const ChunkSurface& neighbor(const Leaf& leaf, int number) {
    const ChunkSurface* known = leaf.around[number].load(std::memory_order_acquire);
    return known != nullptr ? *known : find_neighbor(leaf, number);
  }

  /// The value, or else a default one, and then the frame has failed.
  template <typename T>
  T value_or_fail(Result<T> result) {
    if (result) return std::move(*result);
    const std::scoped_lock lock(mutex_);
    if (!error_) error_ = std::move(result.error());
    return {};
  }

  /// Once no rays are walking: why some of the world is missing, if it is, and the chunks that were seen to be split.
  const std::optional<Error>& error() const { return error_; }
  TierChunkSet split_chunks() const { return {split_.begin(), split_.end()}; }

 private:
  const Branch& grow_branch(const Branch& parent, int number);
  const Leaf& grow_leaf(const Branch& parent, int number);
  const ChunkSurface& find_neighbor(const Leaf& leaf, int number);
  const ChunkSurface& surface_at(const TierChunk& place);

  /// With `aligned`, its children start at a multiple of four, so that eight of them can give way to one leaf.
  std::unique_ptr<Branch> make_branch(const TierChunk& first, bool aligned);
  void add_leaf(Branch& branch, int number, const TierChunk& place);
  Box finest_bounds(const TierChunk& place);
  Planes<float> relative(const Extent& extent) const;

  const WorldState* world_;
  Cut cut_;
  Vec3l anchor_;
  SurfaceCache* surfaces_;
  std::mutex mutex_;
  std::optional<Error> error_;
  std::vector<TierChunk> split_;
  std::unique_ptr<Branch> root_;
};

}  // namespace cairn
