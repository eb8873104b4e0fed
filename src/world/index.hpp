#pragma once

#include <functional>
#include <map>
#include <memory>
#include <vector>

#include "world/chunk_source.hpp"
#include "world/material_counts.hpp"

namespace cairn {

struct PlacedChunk {
  Vec3i index{};
  Chunk chunk;
};

/// What only a scan could tell about a tier, unless it is kept up to date.
struct TierCounts {
  std::uint64_t exposed_faces = 0;
  MaterialCounts materials;  ///< None is 0.

  friend bool operator==(const TierCounts&, const TierCounts&) = default;
};

/// The chunks of one tier: a sparse tree that never changes. `with` makes a new tree that shares all it can.
///
/// Cells of every level are aligned to the origin, but the root is not: it is any 4x4x4 cells of one level. So the tree
/// is only as deep as the world is wide, wherever the world lies.
class Index {
 public:
  struct Root {
    NodePtr node = std::make_shared<const Node>();
    int level = 0;   ///< That of its children.
    Vec3i origin{};  ///< The cell, of that level, of its first child.

    /// What any cell of `level` holds.
    const Slot& at(Vec3i cell) const {
      return Box{origin, origin + 3}.contains(cell) ? node->at(child_number(cell - origin)) : kAirSlot;
    }
  };

  /// The largest cell around a position that is one chunk or uniform.
  struct Leaf {
    Chunk chunk;
    int level = 0;
  };

  /// Empty.
  Index() = default;

  /// `source` may be null if no slot holds a key. `tier` is for the messages about what it cannot load.
  Index(Root root, std::shared_ptr<ChunkSource> source, int tier = 0);

  /// Another tree over the same source.
  Index with_root(Root root) const { return {std::move(root), source_, tier_}; }

  /// The same object for every snapshot of one open file. A key stays good only while a snapshot that has it lives.
  const std::shared_ptr<ChunkSource>& source() const { return source_; }

  const Root& root() const { return root_; }
  const Box& bounds() const { return bounds_; }
  std::uint64_t voxel_count() const { return voxels_; }

  /// Null unless they were given to this very tree.
  const TierCounts* counts() const { return counts_.get(); }
  Index with_counts(TierCounts counts) const;

  /// With the counts, if any, of another tree of the same voxels.
  Index with_counts_of(const Index& other) const {
    Index counted = *this;
    counted.counts_ = other.counts_;
    return counted;
  }

  /// What a cell of `level` holds. Nodes above it are loaded, but the slot itself is not. The level must not be above
  /// the root's.
  Result<Slot> slot(Vec3i cell, int level = 0) const;

  Result<Chunk> chunk(Vec3i index) const;
  Result<Leaf> leaf(Vec3i index) const;

  /// The chunk of a slot of level 0. Given the slot's cell, an error says where it is.
  Result<Chunk> load(const Slot& slot, std::optional<Vec3i> cell = {}) const;

  /// The children of a slot of `level`, above 0. Air and uniform slots have them too.
  Result<NodePtr> children(const Slot& slot, int level, std::optional<Vec3i> cell = {}) const;

  /// An error of the source, with the position and the tier of the cell that it could not load.
  Error located(Error error, Vec3i cell, int level) const;

  /// Calls `visit(index, slot)` for each chunk whose bounds touch `region`, a box of cells, until it fails.
  Result<void> for_each_chunk(const Box& region, const std::function<Result<void>(Vec3i, const Slot&)>& visit) const;

  /// The indices of those chunks.
  Result<std::vector<Vec3i>> chunks_in(const Box& region = Box::everywhere()) const;

  /// This tree with some chunks replaced, by air too. Of two for one index, the later wins.
  Result<Index> with(std::vector<PlacedChunk> changes) const;

  /// Of the nodes and chunks that the tree itself holds.
  std::uint64_t memory_bytes() const;

 private:
  /// Goes down toward a cell of `level`, and hands `arrive` the last slot on the way and that slot's level.
  template <typename Arrive>
  auto descend(Vec3i cell, int level, Arrive&& arrive) const -> decltype(arrive(Slot{}, 0));

  Root root_;
  std::shared_ptr<ChunkSource> source_;
  std::shared_ptr<const TierCounts> counts_;
  int tier_ = 0;
  Box bounds_;
  std::uint64_t voxels_ = 0;
};

/// Makes a chunk for each of `indices` in parallel, and returns `index` with them in place. `make` may return none to
/// leave a chunk as it is.
Result<Index> with_each(const Index& index, std::span<const Vec3i> indices,
                        const std::function<Result<std::optional<Chunk>>(Vec3i)>& make);

}  // namespace cairn
