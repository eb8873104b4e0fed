#pragma once

#include "gpu/resident_cut.hpp"

namespace cairn::gpu {

/// The top two bits of an entry in a node of the tree give its kind.
enum class EntryKind : std::uint8_t { empty, node, chunk, rock };

constexpr std::uint32_t make_entry(EntryKind kind, std::uint32_t rest) {
  return static_cast<std::uint32_t>(kind) << 30 | rest;
}

/// These index `PackedChunk::notes`. The first is the whole entry of a chunk with no words, and the second says whether
/// the chunk has non-solids.
inline constexpr std::size_t kEntryNote = 0;
inline constexpr std::size_t kNonSolidsNote = 1;

// clang-format off
/// Packs a chunk for shaders/chunks.glsl. Only the cells that can be seen are *listed*, which means that they have a
/// value. A chunk that is solid throughout and buried is *rock*, and has no words. The others have six sections:
///
/// | Section | Contents                                                                                       |
/// | ------- | ---------------------------------------------------------------------------------------------- |
/// | Table   | One word for each 4x4x4 cells: an empty box around them, a flag that they are solid and        |
/// |         | buried, or the offset of their record and the number of their first value.                     |
/// | Header  | The format of the values, the offsets of the indices and the palette, the voxel for buried     |
/// |         | cells, and for each side a mask and the offset of its rows. See ray_layout-glsl.hpp.           |
/// | Records | 64-bit masks of the cells that stop a ray, of the listed cells and, if it differs from the     |
/// |         | first, of the solid cells. If the chunk has looks, they are preceded by a mask of the cells    |
/// |         | that have a look word, and the number of the first.                                            |
/// | Rows    | For each side of the chunk, one word of visible faces for each row that has any.               |
/// | Values  | Bit-packed indices and a palette, or else the values in order. At full detail, in a chunk      |
/// |         | with non-solids, each value has a second word that describes its faces.                        |
/// | Looks   | The look words of a coarse chunk, and then the voxels of their faces.                          |
// clang-format on
Result<PackedChunk> pack_for_rays(const ShownWorld& world, const TierChunk& place);

}  // namespace cairn::gpu
