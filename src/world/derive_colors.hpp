#pragma once

#include <span>

#include "world/column_reader.hpp"

namespace cairn {

/// Finds the voxel whose colour an uncoloured cell shows after a change: the top of its run as that was before the
/// change or, if the change wrote the cell, as it is now. Both trees must outlive it.
class RunColors {
 public:
  RunColors(const Index& before, const Index& after) : before_(before), after_(after) {}

  Result<Voxel> at(Vec3i cell);

 private:
  ColumnReader before_;
  ColumnReader after_;
};

/// Gives each exposed, uncoloured voxel of `chunks` its surface colour, marked as derived, so that drawing it needs no
/// walk to the top of its run. `before` is the index before the change that exposed the
/// voxel, or for an import `index` itself.
Result<Index> derive_colors(const Index& index, std::span<const Vec3i> chunks, const Index& before,
                            std::span<const Material> materials);

}  // namespace cairn
