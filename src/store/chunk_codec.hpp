#pragma once

#include "store/material_names.hpp"
#include "world/chunk.hpp"

namespace cairn {

/// Bytes that are ready to compress, in sections that each have statistics of their own.
using Sections = std::vector<Blob>;

/// No chunk or node takes more than this before compression.
inline constexpr std::size_t kMaxPlainRecord = std::size_t{1} << 19;

/// The bytes depend on the voxels alone: not on how the chunk is laid out in memory, nor on the materials' ids.
Sections encode_chunk(const Chunk& chunk, const MaterialNames& names);

/// The same bytes, several times as fast, if the chunk holds only materials and not too many.
std::optional<Sections> encode_material_chunk(const Chunk& chunk, const MaterialNames& names);

/// Takes the sections joined, and trusts nothing in them.
Result<Chunk> decode_chunk(Bytes bytes, const MaterialNames& names);

}  // namespace cairn
