#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "cairn/result.hpp"
#include "cairn/substance.hpp"

namespace cairn {

class ColumnDraft;

/// Receives one column of chunks from a generator: 32 x 32 columns of voxels, from the world's floor to its ceiling.
///
/// It starts as air, and later writes replace earlier ones. Positions are in world coordinates. Writes outside `bounds`
/// are ignored, so each column that a tree touches can simply write the whole tree.
class ColumnWriter {
 public:
  /// The cells to fill: the column's part of the generator's bounds.
  const Box& bounds() const;

  /// The tier whose cells all positions are in. It is 0 unless the generator is a `TieredGenerator` in an endless
  /// world.
  int tier() const;

  void set(Vec3i cell, Substance substance);

  /// Fills from `bottom` to `top`, inclusive. Unless `substance` is a colour, this writes one word in each chunk.
  void fill_run(int x, int z, int bottom, int top, Substance substance);

  /// Filling a chunk that lies wholly inside `box` costs no more than setting one voxel.
  void fill(const Box& box, Substance substance);

 private:
  friend class ColumnDraft;
  explicit ColumnWriter(ColumnDraft& draft) : draft_(&draft) {}

  ColumnDraft* draft_;
};

/// Makes a world's voxels on demand. `create_world` streams one into a file.
class Generator {
 public:
  static constexpr int kMaxHeight = 4096;
  static constexpr int kMaxWidth = 1 << 18;

  virtual ~Generator() = default;

  /// Returns the cells that it may fill. They span at most `kMaxHeight` along Y, and `kMaxWidth` along X and Z.
  virtual Box bounds() const = 0;

  /// Returns the list that `Substance::material` indexes.
  virtual std::vector<Material> materials() const { return {}; }

  /// Fills one column. It is called from many threads at once, in any order, and for some columns more than once, so
  /// the result must depend on the column's position alone. An error stops the job.
  virtual Result<void> generate(ColumnWriter& column) const = 0;
};

/// A generator that also makes the coarser tiers, so that an endless world's horizon need not wait for full detail.
///
/// `generate` must heed `ColumnWriter::tier`, and should take about the same time at each. A cell of tier N spans 2^N
/// voxels, and should be solid where about half of those are. `bounds` stays in voxels.
class TieredGenerator : public Generator {
 public:
  /// No cell of an endless world's generator may lie farther from the origin along X or Z.
  static constexpr int kMaxReach = 1 << 25;

  /// Names the generator, its version and its seed. A stored world keeps only its edits, so it refuses a generator of
  /// another name. Change the name whenever the voxels change.
  virtual std::string name() const = 0;
};

}  // namespace cairn
