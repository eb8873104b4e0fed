#pragma once

#include <functional>
#include <map>
#include <memory>
#include <vector>

#include "world/chunk_source.hpp"
#include "world/material_counts.hpp"

namespace cairn {

/// Stands for the tier of a tree that holds metadata.
inline constexpr int kMetadataTier = -1;

struct PlacedChunk {
  Vec3i index{};
  Chunk chunk;
};

/// A tier's totals. Edits keep them up to date, because they would otherwise need a full scan.
struct TierCounts {
  std::uint64_t exposed_faces = 0;
  MaterialCounts materials;  ///< It has no entry with a count of 0.

  friend bool operator==(const TierCounts&, const TierCounts&) = default;
};

/// The chunks of one tier, as an immutable sparse 64-tree. `with` makes a new tree by path copying.
///
/// Cells of every level are aligned to the origin, but the root is not: it is any 4x4x4 cells of one level. So the tree
/// is only as deep as the world is wide, wherever the world lies.
class Index {
 public:
  struct Root {
    NodePtr node = std::make_shared<const Node>();
    int level = 0;   ///< The level of the root's children.
    Vec3i origin{};  ///< The position of its first child, in cells of that level.

    /// Returns the slot of any cell of `level`. Outside the root it is air.
    const Slot& at(Vec3i cell) const {
      return Box{origin, origin + 3}.contains(cell) ? node->at(child_number(cell - origin)) : kAirSlot;
    }
  };

  /// The largest cell around a position that is one chunk or uniform.
  struct Leaf {
    Chunk chunk;
    int level = 0;
  };

  /// Creates an empty index.
  Index() = default;

  /// `source` may be null if no slot holds a key. `tier` is only used in error messages.
  Index(Root root, std::shared_ptr<ChunkSource> source, int tier = 0);

  /// Another tree over the same source.
  Index with_root(Root root) const { return {std::move(root), source_, tier_}; }

  /// All snapshots of one open file share a source. A key is valid only while a snapshot that refers to it lives.
  const std::shared_ptr<ChunkSource>& source() const { return source_; }

  const Root& root() const { return root_; }
  const Box& bounds() const { return bounds_; }
  std::uint64_t voxel_count() const { return voxels_; }

  /// Whether it has generated chunks. If so, `bounds` is not tight, and the count is `kUncounted`.
  bool is_endless() const { return voxels_ == kUncounted; }

  /// Fails if the part of an endless tree within `region`, a box of cells, is too large to generate.
  Result<void> check_finite(const Box& region = Box::everywhere()) const;

  /// Returns null unless counts were attached to this tree. A changed tree does not inherit them.
  const TierCounts* counts() const { return counts_.get(); }
  Index with_counts(TierCounts counts) const;

  /// Returns this tree with the counts, if any, of `other`, which must hold the same voxels.
  Index with_counts_of(const Index& other) const {
    Index counted = *this;
    counted.counts_ = other.counts_;
    return counted;
  }

  /// Returns the slot of a cell of `level`. It loads the nodes above the slot, but not its content. `level` must not be
  /// above the root's.
  Result<Slot> slot(Vec3i cell, int level = 0) const;

  Result<Chunk> chunk(Vec3i index) const;
  Result<Leaf> leaf(Vec3i index) const;

  /// Loads the chunk of a slot of level 0. If `cell` is given, an error includes that position.
  Result<Chunk> load(const Slot& slot, std::optional<Vec3i> cell = {}) const;

  /// Loads the children of a slot of `level`, which must be above 0. This also works for air and uniform slots.
  Result<NodePtr> children(const Slot& slot, int level, std::optional<Vec3i> cell = {}) const;

  /// Adds to an error from the source the position and the tier of the cell that failed to load.
  Error located(Error error, Vec3i cell, int level) const;

  /// Calls `visit(index, slot)` for each chunk whose bounds touch `region`, a box of cells. It stops at the first
  /// error.
  Result<void> for_each_chunk(const Box& region, const std::function<Result<void>(Vec3i, const Slot&)>& visit) const;

  /// Returns the indices of the chunks whose bounds touch `region`.
  Result<std::vector<Vec3i>> chunks_in(const Box& region = Box::everywhere()) const;

  /// Returns this tree with some chunks replaced, possibly by air. If two changes have one index, the later wins.
  Result<Index> with(std::vector<PlacedChunk> changes) const;

  /// Counts the nodes and chunks that the tree itself holds, and not those in its source.
  std::uint64_t memory_bytes() const;

 private:
  /// Descends towards a cell of `level`, and calls `arrive` with the last slot that it reaches and that slot's level.
  template <typename Arrive>
  auto descend(Vec3i cell, int level, Arrive&& arrive) const -> decltype(arrive(Slot{}, 0));

  Root root_;
  std::shared_ptr<ChunkSource> source_;
  std::shared_ptr<const TierCounts> counts_;
  int tier_ = 0;
  Box bounds_;
  std::uint64_t voxels_ = 0;
};

/// Gives the key of a cell of the index, from its position and level.
using KeyOfCell = std::function<StoredKey(Vec3i, int)>;

/// Returns a node with an estimate for each child that touches `cells`. Its first child is the cell `origin` of
/// `level`.
Node node_over(const Box& cells, Vec3i origin, int level, const KeyOfCell& key_of);

/// Returns the lowest root whose node is such a one, and covers `cells`.
Index::Root root_over(const Box& cells, const KeyOfCell& key_of);

/// Makes a chunk for each of `indices` in parallel, and returns `index` with them in place. `make` may return none to
/// leave a chunk as it is.
Result<Index> with_each(const Index& index, std::span<const Vec3i> indices,
                        const std::function<Result<std::optional<Chunk>>(Vec3i)>& make);

}  // namespace cairn
