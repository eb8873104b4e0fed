#pragma once

#include "gpu/resident_cut.hpp"

namespace cairn::gpu {

/// The top two bits of an entry in a node of the tree.
enum class EntryKind : std::uint8_t { empty, node, chunk, rock };

constexpr std::uint32_t make_entry(EntryKind kind, std::uint32_t rest) {
  return static_cast<std::uint32_t>(kind) << 30 | rest;
}

/// The places in `PackedChunk::notes`: the whole entry, for a chunk with no words; and whether it has trimmings.
inline constexpr std::size_t kEntryNote = 0;
inline constexpr std::size_t kNonSolidsNote = 1;

/// A chunk as shaders/chunks.glsl reads it. Only the cells that can be seen are *listed*, with a value. One that is
/// solid throughout and buried is *rock*, and has no words.
///
/// | Part | Words |
/// | --- | --- |
/// | Table | For each 4x4x4 cells: an empty box around them; that they are solid and buried; or a record and a first
/// value | | Header | The form of the values; where indices and palette are; a value for buried cells; each side's open
/// rows | | Records | Masks of the cells that stop a ray, of the listed ones, and if they differ from the first, of the
/// solid ones | | Rows | For each side, a word of the open faces in each row that has any | | Values | Packed indices
/// and a palette, or the values in turn. With trimmings each has a second word, of its faces |
Result<PackedChunk> pack_for_rays(const ShownWorld& world, const TierChunk& place);

}  // namespace cairn::gpu
