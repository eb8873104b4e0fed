#pragma once

// Converts the numbers of a NumPy array to voxels.

#include "formats/formats.hpp"
#include "formats/npy/npy_header.hpp"

namespace cairn {

/// Reads 8-bit RGB, in which black is air, or RGBA. The array's first cell lands at `origin`.
Result<WorldState> read_byte_colors(Bytes data, const NpyLayout& layout, Vec3i origin, const Reading& reading);

/// `data` is the whole array, without the header.
Result<WorldState> read_npy_values(Bytes data, const NpyHeader& header, const NpyLayout& layout,
                                   const Reading& reading);

}  // namespace cairn
