#include "store/packer.hpp"

#include <xxhash.h>
#include <zstd.h>

#include "base/error.hpp"

namespace cairn {
namespace {

constexpr int kZstdLevel = 5;

/// A shorter section shares a block with the next: tables of its own would cost more than they save.
constexpr std::size_t kShortestBlock = 128;

std::uint64_t checksum(std::uint64_t identity, Bytes content) {
  return XXH3_64bits_withSeed(content.data(), content.size(), identity);
}

}  // namespace

Blob sealed(std::uint64_t identity, Bytes content) {
  Blob out;
  out.reserve(sizeof identity + content.size());
  put(out, checksum(identity, content));
  put_bytes(out, content);
  return out;
}

Result<Bytes> unsealed(std::uint64_t identity, Bytes bytes) {
  Cursor input(bytes);
  const auto expected = input.read<std::uint64_t>();
  const Bytes content = input.rest();
  if (input.overran() || expected != checksum(identity, content))
    return fail(ErrorCode::damaged, "its checksum is wrong");
  return content;
}

struct Packer::Compressor {
  std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context{ZSTD_createCCtx(), ZSTD_freeCCtx};
};

struct Packer::Decompressor {
  std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context{ZSTD_createDCtx(), ZSTD_freeDCtx};
};

Packer::Packer() = default;
Packer::~Packer() = default;

Blob Packer::pack(std::span<const Blob> sections, Effort effort) {
  const bool is_quick = effort == Effort::low;
  std::size_t total = 0;
  std::size_t room = 0;
  for (const Blob& section : sections) {
    total += section.size();
    room += ZSTD_compressBound(section.size());
  }
  const auto loan = compressors_.borrow_or_make();
  ZSTD_CCtx* context = loan->context.get();
  if (context == nullptr) throw std::bad_alloc();
  ZSTD_CCtx_reset(context, ZSTD_reset_session_only);
  ZSTD_CCtx_setParameter(context, ZSTD_c_compressionLevel, is_quick ? 1 : kZstdLevel);
  // For each of these, 0 leaves the choice to the level.
  ZSTD_CCtx_setParameter(context, ZSTD_c_minMatch, is_quick ? 7 : 0);
  ZSTD_CCtx_setParameter(context, ZSTD_c_hashLog, is_quick ? 10 : 0);
  ZSTD_CCtx_setPledgedSrcSize(context, total);

  Buffer frame(room);
  ZSTD_outBuffer out{frame.data(), frame.size(), 0};
  for (const Blob& section : sections) {
    ZSTD_inBuffer in{section.data(), section.size(), 0};
    ZSTD_EndDirective then = section.size() < (is_quick ? 4 : 1) * kShortestBlock ? ZSTD_e_continue : ZSTD_e_flush;
    if (&section == &sections.back()) then = ZSTD_e_end;
    // With room for the worst case, only memory can run out.
    if (ZSTD_isError(ZSTD_compressStream2(context, &out, &in, then)) != 0) throw std::bad_alloc();
  }
  return {frame.data(), frame.data() + out.pos};
}

Result<Buffer> Packer::unpack(Bytes frame, std::size_t most_bytes) {
  // The values for an error and for an unknown size are the two largest.
  const std::uint64_t size = ZSTD_getFrameContentSize(frame.data(), frame.size());
  if (size > most_bytes)
    return fail(ErrorCode::damaged, "it does not give a size within the limit of {} bytes", most_bytes);
  const auto loan = decompressors_.borrow_or_make();
  if (loan->context == nullptr) throw std::bad_alloc();
  Buffer plain(size);
  if (ZSTD_decompressDCtx(loan->context.get(), plain.data(), plain.size(), frame.data(), frame.size()) != size) {
    return fail(ErrorCode::damaged, "it cannot be decompressed");
  }
  return plain;
}

}  // namespace cairn
