#pragma once

#include "site/pack.hpp"

namespace cairn::published {

/// A pack has the chunks of a *quarter* of a node: 2 x 2 columns of 4. Smaller packs would cost more in requests, and
/// larger ones more in each update.
inline constexpr std::size_t kQuarterChunks = 16;

/// The bytes depend only on the voxels and their looks. No chunk may be uniform.
Blob encode_chunk_pack(std::span<const Chunk> chunks, Coding coding, const MaterialNames& names, Packer& packer);

/// It treats the file as untrusted input.
Result<std::vector<Chunk>> decode_chunk_pack(Bytes file, const MaterialNames& names, Packer& packer);

}  // namespace cairn::published
