#pragma once

#include "base/wire.hpp"
#include "cairn/result.hpp"
#include "world/chunk.hpp"

namespace cairn {

/// No payload chunk's record takes more than this before compression.
inline constexpr std::size_t kMaxPayloadRecord = Chunk::kMaxPayloadBytes + 8;

Blob encode_payload_chunk(const Chunk& chunk);
Result<Chunk> decode_payload_chunk(Bytes bytes);

}  // namespace cairn
