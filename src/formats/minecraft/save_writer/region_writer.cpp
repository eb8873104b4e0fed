#include "formats/minecraft/save_writer/region_writer.hpp"

#include <cerrno>

#include "base/error.hpp"
#include "base/file.hpp"
#include "formats/minecraft/region_file.hpp"
#include "formats/minecraft/save_writer/chunk_layout.hpp"

namespace cairn::minecraft {
namespace {

constexpr std::uint64_t kMostSectors = 255;

void store_big_endian(std::uint8_t* at, std::uint64_t value) {
  for (int byte = 0; byte < 4; ++byte) at[byte] = static_cast<std::uint8_t>(value >> (24 - 8 * byte));
}

/// Whether any other slot claims one of the first `count` sectors of `slot`. In a damaged table, entries may overlap.
bool shares_sectors(Bytes header, std::size_t slot, std::uint64_t count) {
  const std::uint64_t first = big_endian<std::uint32_t>(&header[4 * slot]) >> 8;
  for (std::size_t other = 0; other < kRegionSlots; ++other) {
    const auto entry = big_endian<std::uint32_t>(&header[4 * other]);
    if (other != slot && (entry >> 8) < first + count && first < (entry >> 8) + (entry & 255)) return true;
  }
  return false;
}

tl::unexpected<Error> cannot_write_region() {
  return fail(ErrorCode::io, "cannot write it: {}", std::generic_category().message(errno));
}

}  // namespace

Result<RegionWriter> RegionWriter::open(const std::filesystem::path& path) {
  RegionWriter writer;
  writer.path_ = path;
  writer.file_ = Descriptor::open(path, Descriptor::Access::create);
  writer.header_.resize(kRegionHeaderBytes);
  const std::optional<std::uint64_t> size = writer.file_.is_open() ? writer.file_.size() : std::nullopt;
  if (!size || !writer.file_.read_at(0, writer.header_)) return cannot_write_region();
  writer.end_sector_ = (std::max<std::uint64_t>(*size, kRegionHeaderBytes) + kSectorBytes - 1) / kSectorBytes;
  // In a file that was cut short, the entries of the lost chunks must not come to point at new ones.
  for (std::size_t slot = 0; slot < kRegionSlots; ++slot) {
    const auto entry = big_endian<std::uint32_t>(&writer.header_[4 * slot]);
    if ((entry >> 8) < kMostSectors * kRegionSlots)
      writer.end_sector_ = std::max<std::uint64_t>(writer.end_sector_, (entry >> 8) + (entry & 255));
  }
  return writer;
}

Result<void> RegionWriter::write(std::uint64_t offset, Bytes bytes) const {
  return file_.write_at(offset, bytes) ? Result<void>() : cannot_write_region();
}

Result<void> RegionWriter::put(ChunkPos chunk, Bytes deflated, int data_version) {
  constexpr std::uint8_t kZlib = 2;
  const bool is_external = kRecordHeadBytes + deflated.size() > kMostSectors * kSectorBytes;
  if (is_external) {
    if (data_version < kFirstVersionWithBiomeCells)
      return fail(ErrorCode::too_large, "chunk ({}, {}) passes the limit of 1 MiB that the game had before 1.15",
                  chunk.x, chunk.y);
    CAIRN_ASSIGN(OutputFile own,
                 OutputFile::create(path_.parent_path() / fmt::format("c.{}.{}.mcc", chunk.x, chunk.y)));
    CAIRN_TRY(own.write(deflated));
    CAIRN_TRY(own.commit());
    deflated = {};
  }
  const std::uint64_t sectors = (kRecordHeadBytes + deflated.size() + kSectorBytes - 1) / kSectorBytes;
  std::vector<std::uint8_t> record(sectors * kSectorBytes);
  store_big_endian(record.data(), deflated.size() + 1);
  record[4] = is_external ? kZlib | kExternalFlag : kZlib;
  std::ranges::copy(deflated, record.begin() + kRecordHeadBytes);

  std::uint8_t* entry = &header_[std::size_t{4} * slot_of(chunk)];
  const auto old = big_endian<std::uint32_t>(entry);
  const bool is_in_place = (old & 255) >= sectors && !shares_sectors(header_, slot_of(chunk), sectors);
  const std::uint64_t first = is_in_place ? old >> 8 : std::exchange(end_sector_, end_sector_ + sectors);
  CAIRN_TRY(write(first * kSectorBytes, record));
  store_big_endian(entry, first << 8 | sectors);
  // Map renderers look for a new timestamp. Adding a second gives them one, and the same bytes on every run.
  std::uint8_t* timestamp = entry + kSectorBytes;
  store_big_endian(timestamp, big_endian<std::uint32_t>(timestamp) + 1);
  return write(0, header_);
}

}  // namespace cairn::minecraft
