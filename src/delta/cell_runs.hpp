#pragma once

// The run-length code for the cells in which a chunk has changed.

#include "delta/comparison.hpp"

namespace cairn {

struct CellRuns {
  Blob bytes;                           ///< Empty if nothing has changed.
  std::vector<MaterialName> materials;  ///< The runs refer to these by index.
};

/// No chunk's runs take more than this.
inline constexpr std::size_t kMaxRunBytes = 32 << 10;

/// Returns nothing if the runs would pass `kMaxRunBytes`.
std::optional<CellRuns> encode_runs(const Comparison& pair, const Chunk& old, const Chunk& now);

/// Returns `old` with the runs written. It treats them as untrusted input.
Result<Chunk> decode_runs(Bytes runs, std::span<const Voxel> materials, const Chunk& old);

}  // namespace cairn
