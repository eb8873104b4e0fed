#pragma once

// Dense arrays, which have a value for each cell of a box.

#include <functional>

#include "formats/formats.hpp"

namespace cairn {

/// Returns the bytes of an RGBA array of this size, as a double because it may overflow 64 bits.
inline double dense_bytes(Vec3l size) { return 4 * Vec3d(size).x * Vec3d(size).y * Vec3d(size).z; }

/// How many cells a box has along each axis.
inline Vec3l size_of(const Box& box) { return box.empty() ? Vec3l(0) : Vec3l(box.max) - Vec3l(box.min) + Vec3l(1); }

/// The part of `box` in the chunk at `place`, in the chunk's own coordinates, where loops cannot overflow.
inline Box part_in_chunk(const Box& box, Vec3i place) {
  const Box whole = chunk_box(place);
  const Box part = box.clipped(whole);
  return {part.min - whole.min, part.max - whole.min};
}

/// Fills `row` with the voxels from the cell `first` on. It is called from many threads.
using RowReader = std::function<void(Vec3i first, std::span<Voxel> row)>;

/// Reads the cells of `box` under the memory cap, in rows along `axis`: X or Z, whichever changes fastest in the array.
Result<WorldState> read_dense(const Box& box, int axis, const RowReader& read_row, std::vector<Material> materials,
                              const Reading& reading);

/// Passes the surface colours of `box` to `write` as RGBA in C order, in pieces of at most `piece_cells`.
Result<void> write_dense(const Index& index, std::span<const Material> materials, const Box& box,
                         const std::function<Result<void>(Bytes)>& write, std::int64_t piece_cells = 1 << 23);

}  // namespace cairn
