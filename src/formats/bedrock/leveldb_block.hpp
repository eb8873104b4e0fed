#pragma once

// The blocks of LevelDB's sorted tables.

#include <string>

#include "base/wire.hpp"
#include "cairn/result.hpp"

struct libdeflate_decompressor;

namespace cairn::bedrock {

/// The most bytes that a block may have, compressed or not.
inline constexpr std::size_t kMaxTableBlockBytes = 64 << 20;

/// Locates a block in its table.
struct BlockHandle {
  /// A block is followed by its compression type and its checksum.
  static constexpr std::size_t kTrailerBytes = 5;

  static BlockHandle read(Cursor& input) { return {.offset = read_varint(input), .size = read_varint(input)}; }

  std::uint64_t offset = 0;
  std::uint64_t size = 0;
};

/// A decompressed block: entries in the order of their keys.
class TableBlock {
 public:
  struct Entry {
    std::uint32_t key_start = 0;
    std::uint32_t key_size = 0;
    std::uint64_t sequence = 0;  ///< Of two entries for one key, the one with the higher number is newer.
    bool is_deletion = false;
    Bytes value;
  };

  static Result<std::shared_ptr<const TableBlock>> parse(Bytes plain);

  std::string_view key(const Entry& entry) const {
    return std::string_view(keys_).substr(entry.key_start, entry.key_size);
  }

  /// The entries whose keys are not less than `first`.
  std::span<const Entry> from(std::string_view first) const;

  std::size_t memory_bytes() const { return bytes_.size() + keys_.size() + entries_.size() * sizeof(Entry); }

 private:
  Blob bytes_;
  std::string keys_;
  std::vector<Entry> entries_;
};

/// Verifies and decompresses blocks. It is for one thread.
class BlockInflater {
 public:
  BlockInflater();

  /// `stored` includes the trailer. The result is valid until the next call, and while `stored` is.
  Result<Bytes> inflate(Bytes stored);

 private:
  Result<Bytes> undo_deflate(Bytes packed, bool has_zlib_header);
  Result<Bytes> undo_snappy(Bytes packed);

  std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> inflater_;
  Buffer plain_;
};

}  // namespace cairn::bedrock
