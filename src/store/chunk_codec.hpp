#pragma once

#include "store/material_names.hpp"
#include "world/chunk.hpp"

namespace cairn {

/// Bytes that are ready to compress, split into sections so that each gets its own entropy tables.
using Sections = std::vector<Blob>;

/// No chunk or node takes more than this before compression.
inline constexpr std::size_t kMaxPlainRecord = std::size_t{1} << 21;

/// The bytes depend only on the voxels, and not on the chunk's layout in memory or on the materials' ids.
Sections encode_chunk(const Chunk& chunk, const MaterialNames& names);

/// A fast path that gives the same bytes. It returns nothing unless the chunk holds only materials, and not too many.
std::optional<Sections> encode_material_chunk(const Chunk& chunk, const MaterialNames& names);

/// These return the materials that a chunk uses, from an encoder's result or from the concatenated sections.
std::vector<MaterialName> materials_in_sections(const Sections& sections);
Result<std::vector<MaterialName>> materials_in_record(Bytes bytes);

/// Decodes the concatenated sections, which it treats as untrusted input.
Result<Chunk> decode_chunk(Bytes bytes, const MaterialNames& names);

}  // namespace cairn
