// Inflates and deflates in pieces with zlib, because libdeflate needs room for all of the content at once.

#define ZLIB_CONST
#include <zlib.h>

#include <new>

#include "base/error.hpp"
#include "formats/common/gzip.hpp"

namespace cairn {

Result<void> gunzip_in_pieces(const FileContent& file, const std::function<Result<void>(Bytes)>& take) {
  constexpr std::size_t kPieceBytes = 1 << 20;
  constexpr int kGzipOnly = 16;
  z_stream stream{};
  if (inflateInit2(&stream, MAX_WBITS + kGzipOnly) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, decltype(&inflateEnd)> end_stream(&stream, inflateEnd);
  Buffer piece(kPieceBytes);
  for (Bytes rest = file.bytes();;) {
    stream.next_in = rest.data();
    stream.avail_in = static_cast<uInt>(std::min(rest.size(), kPieceBytes));
    stream.next_out = piece.data();
    stream.avail_out = kPieceBytes;
    const int status = inflate(&stream, Z_NO_FLUSH);
    if (status == Z_MEM_ERROR) throw std::bad_alloc();
    if (status != Z_OK && status != Z_STREAM_END) return damaged_gzip();
    rest = rest.subspan(stream.next_in - rest.data());
    CAIRN_TRY(take(Bytes(piece).first(kPieceBytes - stream.avail_out)));
    file.drop_pages();
    if (status != Z_STREAM_END) continue;
    if (!is_gzip(rest)) return {};
    inflateReset(&stream);
  }
}

GzipSink gzip_in_pieces(std::function<Result<void>(Bytes)> take) {
  constexpr std::size_t kPackedBytes = 1 << 18;
  constexpr int kWithGzipHeader = 16;
  constexpr int kLevel = 5;
  const std::shared_ptr<z_stream> stream(new z_stream{}, [](z_stream* ended) {
    deflateEnd(ended);
    delete ended;
  });
  if (deflateInit2(stream.get(), kLevel, Z_DEFLATED, MAX_WBITS + kWithGzipHeader, MAX_MEM_LEVEL, Z_DEFAULT_STRATEGY) !=
      Z_OK)
    throw std::bad_alloc();
  return [stream, take = std::move(take)](Bytes piece, bool is_last) -> Result<void> {
    Buffer packed(kPackedBytes);
    stream->next_in = piece.data();
    stream->avail_in = static_cast<uInt>(piece.size());
    do {
      stream->next_out = packed.data();
      stream->avail_out = kPackedBytes;
      deflate(stream.get(), is_last ? Z_FINISH : Z_NO_FLUSH);
      CAIRN_TRY(take(Bytes(packed).first(kPackedBytes - stream->avail_out)));
    } while (stream->avail_out == 0);
    return {};
  };
}

}  // namespace cairn
