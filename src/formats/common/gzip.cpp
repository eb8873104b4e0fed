#include "formats/common/gzip.hpp"

#include <libdeflate.h>

#include <algorithm>
#include <new>

#include "base/error.hpp"
#include "formats/common/cursor.hpp"

namespace cairn {
namespace {

/// Returns the length that the last member claims, modulo 4 GiB. In a truncated file it is garbage.
std::size_t claimed_length(Bytes bytes) {
  return Cursor(bytes.last(std::min<std::size_t>(bytes.size(), 4))).read<std::uint32_t>();
}

Buffer compressed_by(decltype(&libdeflate_zlib_compress) compress, Bytes plain) {
  const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor(
      libdeflate_alloc_compressor(6), libdeflate_free_compressor);
  if (compressor == nullptr) throw std::bad_alloc();
  Buffer packed(libdeflate_gzip_compress_bound(compressor.get(), plain.size()));
  packed.resize(compress(compressor.get(), plain.data(), plain.size(), packed.data(), packed.size()));
  return packed;
}

}  // namespace

Buffer gzip_compressed(Bytes plain) { return compressed_by(libdeflate_gzip_compress, plain); }
Buffer zlib_compressed(Bytes plain) { return compressed_by(libdeflate_zlib_compress, plain); }

bool is_gzip(Bytes bytes) { return as_text(bytes).starts_with("\x1f\x8b"); }

tl::unexpected<Error> damaged_gzip() {
  return fail(ErrorCode::damaged, "the gzip data is damaged or cut short; it may be an unfinished download");
}

Result<std::optional<Buffer>> gunzip(Bytes bytes, std::uint64_t most_bytes) {
  const auto limit = static_cast<std::size_t>(std::min<std::uint64_t>(most_bytes, Buffer().max_size()));
  const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> inflater(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  if (inflater == nullptr) throw std::bad_alloc();

  // The claimed length is trusted only once the data has proved to compress better than ordinary files do.
  constexpr std::size_t kOrdinaryRatio = 32;
  constexpr std::uint64_t kBestRatio = 1032;
  const std::uint64_t possible = kBestRatio * bytes.size();
  const std::size_t claimed = claimed_length(bytes);
  Buffer content(std::min(limit, kOrdinaryRatio * bytes.size()));
  std::size_t filled = 0;
  while (is_gzip(bytes)) {
    std::size_t consumed = 0;
    std::size_t produced = 0;
    const auto outcome =
        libdeflate_gzip_decompress_ex(inflater.get(), bytes.data(), bytes.size(), content.data() + filled,
                                      content.size() - filled, &consumed, &produced);
    if (outcome == LIBDEFLATE_SUCCESS) {
      bytes = bytes.subspan(consumed);
      filled += produced;
    } else if (outcome != LIBDEFLATE_INSUFFICIENT_SPACE) {
      return damaged_gzip();
    } else if (content.size() == limit || (claimed > limit && claimed <= possible)) {
      return std::nullopt;
    } else {
      // Growing the buffer copies it, so jump to the limit while there is little to copy.
      const std::size_t wanted = std::max<std::size_t>(4 * content.size(), claimed <= possible ? claimed : 0);
      content.resize(filled);
      content.resize(wanted > limit / 4 ? limit : wanted);
    }
  }
  content.resize(filled);
  return content;
}

}  // namespace cairn
