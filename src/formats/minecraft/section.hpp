#pragma once

// Converts Minecraft's sections of 16x16x16 blocks to bricks.

#include <vector>

#include "base/bytes.hpp"
#include "cairn/result.hpp"
#include "world/chunk_draft.hpp"

namespace cairn::minecraft {

inline constexpr int kSectionCells = 4096;

/// A section's Y must be nearer to 0 than this.
inline constexpr std::int64_t kFarthestSection = 1024;

/// A palette index for each cell, at 256 y + 16 z + x.
using SectionCells = std::array<std::uint16_t, kSectionCells>;

constexpr Vec3i section_position(int cell) { return {cell & 15, cell >> 8, cell >> 4 & 15}; }

/// How numbers of a few bits are packed in big-endian longs, from the lowest bit of each.
enum class Packing : std::uint8_t {
  spanning,  ///< A number may straddle two longs.
  padded,
};

std::size_t longs_needed(std::size_t count, int bits, Packing packing);

/// Fills `out` with numbers of 1 to 16 bits. There must be enough longs.
void unpack(Bytes longs, int bits, Packing packing, std::span<std::uint16_t> out);

constexpr int bits_for_blocks(std::size_t palette_size) {
  return std::max(4, static_cast<int>(std::bit_width(palette_size - 1)));
}

/// Unpacks and checks the blocks of a section whose palette has several entries, in either packing.
Result<void> unpack_blocks(Bytes longs, std::size_t palette_size, SectionCells& cells);

/// These replace the eight bricks from the cell `corner` on. `cells` must be valid indices into `palette`, and are
/// ignored if that has only one entry.
void put_section(ChunkDraft& draft, Vec3i corner, const SectionCells& cells, std::span<const Voxel> palette);
void clear_section(ChunkDraft& draft, Vec3i corner, Voxel voxel = {});

}  // namespace cairn::minecraft
