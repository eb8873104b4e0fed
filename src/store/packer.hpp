#pragma once

#include <span>

#include "base/wire.hpp"
#include "cairn/result.hpp"
#include "store/pool.hpp"

namespace cairn {

/// Prefixes `content` with its XXH3 checksum, seeded with `identity` so that valid bytes in the wrong row also fail.
Blob sealed(std::uint64_t identity, Bytes content);
Result<Bytes> unsealed(std::uint64_t identity, Bytes bytes);

/// Compresses with Zstandard. It is thread-safe, and equal input always gives equal bytes.
class Packer {
 public:
  enum class Effort : std::uint8_t { low, usual };

  Packer();
  Packer(const Packer&) = delete;
  Packer& operator=(const Packer&) = delete;
  ~Packer();

  /// Compresses all the sections into one frame, in which each has its own entropy tables.
  Blob pack(std::span<const Blob> sections, Effort effort = Effort::usual);

  /// Refuses a frame that would give more than `most_bytes`, before it allocates them.
  Result<Buffer> unpack(Bytes frame, std::size_t most_bytes);

 private:
  struct Compressor;
  struct Decompressor;

  Pool<Compressor> compressors_;
  Pool<Decompressor> decompressors_;
};

}  // namespace cairn
