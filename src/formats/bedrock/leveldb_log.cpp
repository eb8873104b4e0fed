#include "formats/bedrock/leveldb_log.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "base/error.hpp"
#include "base/wire.hpp"

namespace cairn::bedrock {
namespace {

constexpr std::size_t kLogBlockBytes = 32 << 10;
constexpr std::size_t kFragmentHeaderBytes = 7;
constexpr std::size_t kMaxLogRecordBytes = 256 << 20;

enum class Fragment : std::uint8_t { full = 1, first, middle, last };

/// The tables for slicing-by-8.
constexpr auto kCrcTables = [] {
  std::array<std::array<std::uint32_t, 256>, 8> tables{};
  for (std::uint32_t byte = 0; byte < 256; ++byte) {
    std::uint32_t crc = byte;
    for (std::size_t bit = 1; bit <= 64; ++bit) {
      crc = crc >> 1 ^ ((crc & 1) != 0 ? 0x82F63B78 : 0);
      if (bit % 8 == 0) tables[bit / 8 - 1][byte] = crc;
    }
  }
  return tables;
}();

/// Joins fragments into records.
class RecordJoiner {
 public:
  explicit RecordJoiner(const std::function<Result<void>(Bytes)>& visit) : visit_(visit) {}

  std::uint64_t damaged() const { return damaged_; }

  void note_damage() {
    damaged_ += is_skipping_ ? 0 : 1;
    is_skipping_ = true;
    record_.clear();
    is_open_ = false;
  }

  Result<void> add(Fragment type, Bytes payload) {
    const bool starts = type == Fragment::full || type == Fragment::first;
    const bool continues = (type == Fragment::middle || type == Fragment::last) && is_open_;
    if (!continues && (!starts || !record_.empty())) note_damage();
    if (!starts && !continues) return {};
    is_skipping_ = false;
    is_open_ = type == Fragment::first || type == Fragment::middle;
    if (type == Fragment::full) return visit_(payload);
    if (record_.size() + payload.size() > kMaxLogRecordBytes)
      return fail(ErrorCode::too_large, "a record passes the limit of {} MiB", kMaxLogRecordBytes >> 20);
    put_bytes(record_, payload);
    return is_open_ ? Result<void>() : visit_(std::exchange(record_, {}));
  }

 private:
  const std::function<Result<void>(Bytes)>& visit_;
  Blob record_;
  std::uint64_t damaged_ = 0;
  bool is_open_ = false;
  bool is_skipping_ = false;
};

}  // namespace

std::uint32_t masked_crc32c(Bytes bytes) {
  std::uint32_t crc = ~0u;
  for (; bytes.size() >= 8; bytes = bytes.subspan(8)) {
    const std::uint64_t word = Cursor(bytes).read<std::uint64_t>() ^ crc;
    crc = 0;
    for (std::size_t i = 0; i < 8; ++i) crc ^= kCrcTables[7 - i][word >> (8 * i) & 255];
  }
  for (const std::uint8_t byte : bytes) crc = crc >> 8 ^ kCrcTables[0][(crc ^ byte) & 255];
  return std::rotr(~crc, 15) + 0xA282EAD8;
}

Result<std::uint64_t> for_each_log_record(const FileContent& log, const std::function<Result<void>(Bytes)>& visit) {
  const Bytes bytes = log.bytes();
  // The game preallocates its logs, so they end in zeros.
  const std::size_t written = as_text(bytes).find_last_not_of('\0') + 1;
  RecordJoiner joiner(visit);
  for (std::size_t start = 0; start < written; start += kLogBlockBytes) {
    const Bytes block = bytes.subspan(start, std::min(kLogBlockBytes, bytes.size() - start));
    for (Cursor input(block); input.remaining() >= kFragmentHeaderBytes && start + input.offset() < written;) {
      const auto checksum = input.read<std::uint32_t>();
      const std::size_t size = input.read<std::uint16_t>() + std::size_t{1};
      const std::size_t end = input.offset() + size;
      const Bytes typed = input.take(size);
      if (input.overran() || masked_crc32c(typed) != checksum) {
        const bool is_torn = end <= kLogBlockBytes && start + end >= written;
        if (!is_torn) joiner.note_damage();
        break;
      }
      CAIRN_TRY(joiner.add(static_cast<Fragment>(typed[0]), typed.subspan(1)));
    }
    if (start % (32 * kLogBlockBytes) == 0) log.drop_pages();
  }
  return joiner.damaged();
}

}  // namespace cairn::bedrock
