#include "formats/bedrock/leveldb_block.hpp"

#include <libdeflate.h>

#include <algorithm>
#include <new>

#include "base/error.hpp"
#include "formats/bedrock/leveldb_log.hpp"

namespace cairn::bedrock {
namespace {

/// Mojang's fork added zlib and raw deflate.
enum class BlockCompression : std::uint8_t { none = 0, snappy = 1, zlib = 2, raw_deflate = 4 };

tl::unexpected<Error> malformed_block() { return fail(ErrorCode::damaged, "a block is malformed"); }

tl::unexpected<Error> oversized_block() {
  return fail(ErrorCode::damaged, "a block passes the limit of {} MiB", kMaxTableBlockBytes >> 20);
}

std::size_t read_little_endian(Cursor& input, std::size_t width) {
  std::size_t value = 0;
  for (std::size_t i = 0; i < width; ++i) value |= std::size_t{input.read<std::uint8_t>()} << (8 * i);
  return value;
}

/// Returns how many bytes a Snappy element makes. A long literal's length follows its tag.
std::size_t snappy_length(std::size_t tag, Cursor& input) {
  constexpr std::size_t kLongestShortLiteral = 60;
  if ((tag & 3) == 1) return (tag >> 2 & 7) + 4;
  const std::size_t length = (tag >> 2) + 1;
  if ((tag & 3) != 0 || length <= kLongestShortLiteral) return length;
  return read_little_endian(input, length - kLongestShortLiteral) + 1;
}

}  // namespace

Result<std::shared_ptr<const TableBlock>> TableBlock::parse(Bytes plain) {
  constexpr std::size_t kKeyTrailerBytes = 8;
  if (plain.size() < 4) return malformed_block();
  const std::uint64_t restart_bytes = 4 * (std::uint64_t{Cursor(plain.last(4)).read<std::uint32_t>()} + 1);
  if (restart_bytes > plain.size()) return malformed_block();
  auto block = std::make_shared<TableBlock>();
  put_bytes(block->bytes_, plain.first(plain.size() - restart_bytes));
  std::string key;
  for (Cursor input(block->bytes_); input.remaining() > 0;) {
    const std::uint64_t shared = read_varint(input);
    const std::uint64_t unshared = read_varint(input);
    const std::uint64_t value_size = read_varint(input);
    if (shared > key.size()) return malformed_block();
    key.resize(shared);
    key += as_text(input.take(unshared));
    const Bytes value = input.take(value_size);
    if (input.overran() || key.size() < kKeyTrailerBytes) return malformed_block();
    const auto trailer = Cursor(as_bytes(key).last(kKeyTrailerBytes)).read<std::uint64_t>();
    const auto key_size = static_cast<std::uint32_t>(key.size() - kKeyTrailerBytes);
    block->entries_.push_back(
        {static_cast<std::uint32_t>(block->keys_.size()), key_size, trailer >> 8, (trailer & 255) == 0, value});
    block->keys_.append(key, 0, key_size);
    if (block->memory_bytes() > 2 * kMaxTableBlockBytes) return oversized_block();
  }
  if (!std::ranges::is_sorted(block->entries_, {}, [&](const Entry& entry) { return block->key(entry); }))
    return malformed_block();
  return block;
}

std::span<const TableBlock::Entry> TableBlock::from(std::string_view first) const {
  return {std::ranges::lower_bound(entries_, first, {}, [&](const Entry& entry) { return key(entry); }),
          entries_.end()};
}

BlockInflater::BlockInflater()
    : inflater_(libdeflate_alloc_decompressor(), libdeflate_free_decompressor), plain_(512 << 10) {
  if (inflater_ == nullptr) throw std::bad_alloc();
}

Result<Bytes> BlockInflater::inflate(Bytes stored) {
  if (stored.size() < BlockHandle::kTrailerBytes) return malformed_block();
  if (masked_crc32c(stored.first(stored.size() - 4)) != Cursor(stored.last(4)).read<std::uint32_t>())
    return fail(ErrorCode::damaged, "a block has the wrong checksum");
  const Bytes packed = stored.first(stored.size() - BlockHandle::kTrailerBytes);
  switch (static_cast<BlockCompression>(stored[packed.size()])) {
    case BlockCompression::none: return packed;
    case BlockCompression::snappy: return undo_snappy(packed);
    case BlockCompression::zlib: return undo_deflate(packed, true);
    case BlockCompression::raw_deflate: return undo_deflate(packed, false);
  }
  return fail(ErrorCode::damaged, "a block has the unknown compression {}", stored[packed.size()]);
}

Result<Bytes> BlockInflater::undo_deflate(Bytes packed, bool has_zlib_header) {
  const auto decompress = has_zlib_header ? libdeflate_zlib_decompress : libdeflate_deflate_decompress;
  for (;;) {
    std::size_t size = 0;
    const auto outcome = decompress(inflater_.get(), packed.data(), packed.size(), plain_.data(), plain_.size(), &size);
    if (outcome == LIBDEFLATE_SUCCESS) return Bytes(plain_).first(size);
    if (outcome != LIBDEFLATE_INSUFFICIENT_SPACE) return malformed_block();
    if (plain_.size() == kMaxTableBlockBytes) return oversized_block();
    plain_ = Buffer(std::min(4 * plain_.size(), kMaxTableBlockBytes));
  }
}

Result<Bytes> BlockInflater::undo_snappy(Bytes packed) {
  Cursor input(packed);
  const std::uint64_t size = read_varint(input);
  if (size > kMaxTableBlockBytes) return oversized_block();
  if (size > plain_.size()) plain_ = Buffer(size);
  std::size_t filled = 0;
  while (input.remaining() > 0) {
    const std::size_t tag = input.read<std::uint8_t>();
    const std::size_t kind = tag & 3;
    const std::size_t length = snappy_length(tag, input);
    if (length > size - filled) return malformed_block();
    if (kind == 0) {
      std::ranges::copy(input.take(length), plain_.data() + filled);
    } else {
      const std::size_t back = read_little_endian(input, kind == 3 ? 4 : kind) | (kind == 1 ? tag >> 5 << 8 : 0);
      if (back == 0 || back > filled) return malformed_block();
      // A copy may overlap its own output.
      for (std::size_t i = filled; i < filled + length; ++i) plain_[i] = plain_[i - back];
    }
    filled += length;
  }
  if (input.overran() || filled != size) return malformed_block();
  return Bytes(plain_).first(filled);
}

}  // namespace cairn::bedrock
