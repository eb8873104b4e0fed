#include "formats/minecraft/chunk_record.hpp"

#include <libdeflate.h>
#include <lz4.h>
#include <xxhash.h>

#include <algorithm>

#include "base/cursor.hpp"
#include "base/error.hpp"

namespace cairn::minecraft {
namespace {

constexpr std::size_t kUsualChunkBytes = std::size_t{256} << 10;
constexpr std::size_t kMaxChunkTags = std::size_t{1} << 21;

tl::unexpected<Error> chunk_too_large() {
  return fail(ErrorCode::too_large, "it inflates to more than the limit of {} MiB", kMaxChunkBytes >> 20);
}

}  // namespace

std::optional<ChunkPos> ChunkNbt::position() const {
  constexpr std::int64_t kFarthest = (std::int64_t{1} << 27) - 64;
  const auto x = (*this)["xPos"].integer();
  const auto z = (*this)["zPos"].integer();
  if (!x || !z || std::min(*x, *z) < -kFarthest || std::max(*x, *z) > kFarthest) return std::nullopt;
  return ChunkPos(*x, *z);
}

RecordParser::RecordParser()
    : inflater_(libdeflate_alloc_decompressor(), libdeflate_free_decompressor), inflated_(kUsualChunkBytes) {
  if (inflater_ == nullptr) throw std::bad_alloc();
}

Result<ChunkNbt> RecordParser::parse(const ChunkRecord& record) {
  if (!record.fault.empty()) return fail(ErrorCode::damaged, "{}", record.fault);
  Result<Bytes> plain = Bytes(record.bytes);
  switch (record.compression) {
    case 1:
    case 2: plain = inflate(record.bytes, record.compression == 1); break;
    case 3: break;
    case 4: plain = inflate_lz4(record.bytes); break;
    default: return fail(ErrorCode::unsupported, "its compression is of the unknown type {}", record.compression);
  }
  constexpr std::uint64_t kBestRatio = 1032;
  steps_ += (plain ? plain->size() : std::min<std::uint64_t>(inflated_.size(), kBestRatio * record.bytes.size())) / 8;
  CAIRN_TRY(plain);
  const Result<const Nbt*> root = tree_.parse(*plain, kMaxChunkTags);
  steps_ += 8 * std::uint64_t{tree_.tag_count()};
  if (!root) return tl::unexpected(root.error());
  return ChunkNbt(**root);
}

Result<Bytes> RecordParser::inflate(Bytes bytes, bool gzip) {
  while (true) {
    std::size_t size = 0;
    const auto outcome = (gzip ? libdeflate_gzip_decompress : libdeflate_zlib_decompress)(
        inflater_.get(), bytes.data(), bytes.size(), inflated_.data(), inflated_.size(), &size);
    if (outcome == LIBDEFLATE_SUCCESS) return Bytes(inflated_).first(size);
    if (outcome != LIBDEFLATE_INSUFFICIENT_SPACE) {
      return fail(ErrorCode::damaged, "its {} data is damaged", gzip ? "gzip" : "zlib");
    }
    if (inflated_.size() >= kMaxChunkBytes) return chunk_too_large();
    inflated_ = Buffer(std::min(4 * inflated_.size(), kMaxChunkBytes));
  }
}

/// Inflates the block stream of lz4-java, which is not LZ4's own frame format.
Result<Bytes> RecordParser::inflate_lz4(Bytes bytes) {
  constexpr std::uint32_t kChecksumSeed = 0x9747B28C;
  constexpr std::uint32_t kChecksumBits = 0x0FFFFFFF;
  const auto damaged = [] { return fail(ErrorCode::damaged, "its LZ4 data is damaged"); };
  std::size_t filled = 0;
  for (Cursor input(bytes); input.remaining() != 0;) {
    const std::string_view signature = as_text(input.take(8));
    const int method = input.read<std::uint8_t>() >> 4;
    const auto [stored, size, checksum] = input.read<std::array<std::uint32_t, 3>>();
    const Bytes block = input.take(stored);
    if (signature != "LZ4Block" || input.overran()) return damaged();
    if (size == 0) break;
    if (filled + size > kMaxChunkBytes) return chunk_too_large();
    inflated_.resize(std::max(inflated_.size(), filled + size));
    std::uint8_t* out = &inflated_[filled];
    if (method == 1 && stored == size) {
      std::ranges::copy(block, out);
    } else if (method != 2 ||
               LZ4_decompress_safe(reinterpret_cast<const char*>(block.data()), reinterpret_cast<char*>(out),
                                   static_cast<int>(stored), static_cast<int>(size)) != std::int64_t{size}) {
      return damaged();
    }
    // Some other writers leave the checksum out.
    if (checksum != 0 && ((XXH32(out, size, kChecksumSeed) ^ checksum) & kChecksumBits) != 0) return damaged();
    filled += size;
  }
  return Bytes(inflated_).first(filled);
}

}  // namespace cairn::minecraft
