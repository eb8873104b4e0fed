#pragma once

#include <array>
#include <optional>

#include "world/index.hpp"

namespace cairn {

/// Reads cells and runs from an index, which must outlive it. It caches one stack of chunks, so nearby columns are
/// cheap, and it skips empty or uniform space a node at a time. It is not thread-safe.
class ColumnReader {
 public:
  explicit ColumnReader(const Index& index) : index_(&index) {}

  Result<Voxel> at(Vec3i cell);

  /// These return the y of each end of the run that contains `cell`, which must be solid.
  Result<int> run_top(Vec3i cell);
  Result<int> run_bottom(Vec3i cell);

  /// The y of the highest solid cell at or below `cell`.
  Result<std::optional<int>> solid_at_or_below(Vec3i cell);

  /// Returns the voxel that gives `cell` its colour: its own or, if that is uncoloured, the top of its run.
  Result<Voxel> surface(Vec3i cell);

 private:
  struct Remembered {
    Vec3i index{};
    Index::Leaf leaf;
    bool valid = false;
  };

  Result<const Index::Leaf*> leaf_at(Vec3i cell);

  /// Steps from `cell` along Y by `step`, and returns the first y that is solid or air, as `want_solid` says. If there
  /// is none within the world's bounds, it returns the first y outside them.
  Result<std::int64_t> scan(Vec3i cell, int step, bool want_solid);

  const Index* index_;
  std::array<Remembered, 8> stack_{};
};

}  // namespace cairn
