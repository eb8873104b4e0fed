#pragma once

// The run-length columns that both .vxl dialects are made of.

#include "cairn/io.hpp"
#include "formats/cursor.hpp"
#include "world/world_state.hpp"

namespace cairn {

/// Whether the bytes start as columns of this height do, even if they are cut short or damaged further on.
bool starts_with_slabs(Bytes bytes, int height);

/// Reads columns that use up the rest of `input`. The file's cell (x, y, z) becomes (x, height - 1 - z, y).
Result<WorldState> read_slabs(Cursor input, SlabSize size);

}  // namespace cairn
