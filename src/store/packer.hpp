#pragma once

#include <span>

#include "cairn/result.hpp"
#include "store/pool.hpp"
#include "store/wire.hpp"

namespace cairn {

/// `content` behind a checksum of it and of `identity`, so that bytes in the wrong place count as damage too.
Blob sealed(std::uint64_t identity, Bytes content);
Result<Bytes> unsealed(std::uint64_t identity, Bytes bytes);

/// Zstandard, for any number of threads. Equal input always gives equal bytes.
class Packer {
 public:
  enum class Effort : std::uint8_t { low, usual };

  Packer();
  Packer(const Packer&) = delete;
  Packer& operator=(const Packer&) = delete;
  ~Packer();

  /// One frame of all the sections, each coded by its own statistics.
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
