#pragma once

#include "formats/minecraft/chunk_record.hpp"
#include "platform/descriptor.hpp"

namespace cairn::minecraft {

constexpr int slot_of(ChunkPos chunk) { return (chunk.y & 31) << 5 | (chunk.x & 31); }

/// Replaces chunks of a region file in place. All other chunks keep their bytes and their sectors. It is not safe
/// against a crash, so it is for a file that is not in use yet.
class RegionWriter {
 public:
  /// Creates the file if it is missing.
  static Result<RegionWriter> open(const std::filesystem::path& path);

  /// `deflated` is in zlib's format. A chunk too large for the region goes into an .mcc file beside it.
  Result<void> put(ChunkPos chunk, Bytes deflated, int data_version);

 private:
  Result<void> write(std::uint64_t offset, Bytes bytes) const;

  std::filesystem::path path_;
  Descriptor file_;
  std::vector<std::uint8_t> header_;
  std::uint64_t end_sector_ = 0;
};

}  // namespace cairn::minecraft
