#pragma once

// Dense arrays of red, green, blue and alpha, with shape (X, Y, Z, 4).

#include <functional>

#include "base/allowance.hpp"
#include "cairn/io.hpp"
#include "world/world_state.hpp"

namespace cairn {

/// In C order the last index changes fastest, and in Fortran order the first.
enum class ArrayOrder : std::uint8_t { c, fortran };

/// The bytes of an array with this many cells a side, as a real number because it may pass 64 bits.
inline double dense_bytes(Vec3l size) { return 4 * Vec3d(size).x * Vec3d(size).y * Vec3d(size).z; }

/// How many cells a box has along each axis.
inline Vec3l size_of(const Box& box) { return box.empty() ? Vec3l(0) : Vec3l(box.max) - Vec3l(box.min) + Vec3l(1); }

/// The part of `box` in the chunk at `place`, in the chunk's own coordinates, where loops cannot overflow.
inline Box part_in_chunk(const Box& box, Vec3i place) {
  const Box whole = chunk_box(place);
  const Box part = box.clipped(whole);
  return {part.min - whole.min, part.max - whole.min};
}

Result<WorldState> read_dense(Bytes rgba, Vec3i size, Vec3i origin, ArrayOrder order, Allowance& allowance);

/// Hands `write` the surface colours of `box` in C order, in pieces of at most `piece_cells`.
Result<void> write_dense(const Index& index, std::span<const Material> materials, const Box& box,
                         const std::function<Result<void>(Bytes)>& write, std::int64_t piece_cells = 1 << 23);

}  // namespace cairn
