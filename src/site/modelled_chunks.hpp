#pragma once

// Compresses chunks by context modelling. Coloured terrain takes a third of what the .cairn file's codec needs, at a
// fraction of its speed. That suits files that are written once and downloaded often.

#include "cairn/result.hpp"
#include "store/material_names.hpp"
#include "world/chunk.hpp"

namespace cairn::published {

void encode_modelled(std::span<const Chunk> chunks, const MaterialNames& names, Blob& out);

/// It treats the bytes as untrusted input.
Result<std::vector<Chunk>> decode_modelled(Bytes bytes, std::size_t most_chunks, const MaterialNames& names);

}  // namespace cairn::published
