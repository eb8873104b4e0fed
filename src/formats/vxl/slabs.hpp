#pragma once

// The run-length encoded columns that both .vxl dialects are made of.

#include "cairn/io.hpp"
#include "formats/common/cursor.hpp"
#include "formats/formats.hpp"
#include "world/world_state.hpp"

namespace cairn {

inline constexpr std::uint32_t kVoxlapSignature = 0x09072000;
inline constexpr int kVoxlapHeight = 256;

/// The fourth byte of a colour is its baked brightness.
inline constexpr std::uint8_t kNeutralShade = 128;

/// Whether the bytes start like columns of this height, even if they are truncated or damaged further on.
bool starts_with_slabs(Bytes bytes, int height);

/// Reads columns that use up the rest of `input`. The file's cell (x, y, z) becomes (x, height - 1 - z, y).
Result<WorldState> read_slabs(Cursor input, SlabSize size, const Reading& reading);

/// Writes either dialect.
Result<Losses> write_vxl(const WorldState& state, const std::filesystem::path& path, const SaveOptions& options);

}  // namespace cairn
