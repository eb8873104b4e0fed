#include "formats/minecraft/region_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/file.hpp"
#include "base/numbers.hpp"
#include "blocks/block_state.hpp"
#include "formats/gzip.hpp"

namespace cairn::minecraft {
namespace {

constexpr std::size_t kSectorBytes = 4096;
constexpr std::size_t kRecordHeadBytes = 5;
constexpr std::uint8_t kExternal = 128;
constexpr std::uint64_t kMaxBytesAtOnce = 256 << 20;
constexpr std::size_t kMaxRegionBytes = std::size_t{1} << 30;

struct Sectors {
  std::size_t first = 0;
  std::size_t count = 0;

  static Sectors of(Bytes header, int slot) {
    const auto entry = big_endian<std::uint32_t>(&header[std::size_t{4} * slot]);
    return {entry >> 8, entry & 255};
  }
  bool is_used() const { return first != 0 || count != 0; }
};

}  // namespace

bool is_region(Bytes start) {
  // Another format's signature makes a first entry that lies beyond any region. What follows it can pass for a table.
  if (start.size() < kRegionHeaderBytes || Sectors::of(start, 0).first > kMaxRegionBytes / kSectorBytes) return false;
  std::vector<Sectors> used;
  for (int slot = 0; slot < kRegionSlots; ++slot) {
    if (const Sectors sectors = Sectors::of(start, slot); sectors.is_used()) used.push_back(sectors);
  }
  // Most entries must name sectors of their own, in a file of a likely size.
  std::ranges::sort(used, {}, &Sectors::first);
  std::size_t sound = 0;
  std::size_t free = kRegionHeaderBytes / kSectorBytes;
  for (const Sectors& sectors : used) {
    if (sectors.count == 0 || sectors.first < free || sectors.first > kMaxRegionBytes / kSectorBytes) continue;
    free = sectors.first + sectors.count;
    ++sound;
  }
  return 4 * sound > 3 * used.size();
}

class RegionFile::Reader {
 public:
  explicit Reader(const RegionFile& region)
      : region_(region), file_(region.bytes_ ? -1 : ::open(region.path_.c_str(), O_RDONLY | O_CLOEXEC)) {}

  /// Fewer at the end of the file.
  Result<Buffer> bytes(std::size_t offset, std::size_t count) const {
    if (const auto& all = region_.bytes_) {
      const Bytes rest = all->subspan(std::min(offset, all->size()));
      return Buffer(rest.data(), rest.data() + std::min(count, rest.size()));
    }
    Buffer read(count);
    const ssize_t size = file_.is_open() ? ::pread(file_.get(), read.data(), count, static_cast<off_t>(offset)) : -1;
    if (size < 0) {
      return fail(ErrorCode::io, "{}: cannot read it: {}", region_.path_.string(),
                  std::generic_category().message(errno));
    }
    read.resize(size);
    return read;
  }

  Result<ChunkRecord> record(Sectors sectors) const {
    if (!sectors.is_used()) return ChunkRecord{};
    if (sectors.first * kSectorBytes < kRegionHeaderBytes) return ChunkRecord{.fault = "it lies in the file's header"};
    const std::size_t offset = sectors.first * kSectorBytes;
    CAIRN_ASSIGN(Buffer read, bytes(offset, std::max<std::size_t>(sectors.count, 1) * kSectorBytes));
    if (read.size() < kRecordHeadBytes) return ChunkRecord{.fault = "it lies past the end of the file"};
    const std::size_t size = std::size_t{4} + big_endian<std::uint32_t>(read.data());
    if (size < kRecordHeadBytes || size > kMaxChunkBytes) return ChunkRecord{.fault = "its length is wrong"};
    // Some servers write more sectors than the table can count.
    if (size > read.size() && sectors.count == 255) {
      CAIRN_ASSIGN(read, bytes(offset, size));
    }
    if (size > read.size()) return ChunkRecord{.fault = "it is cut short"};
    const std::uint8_t compression = read[4];
    read.resize(size);
    read.erase(read.begin(), read.begin() + kRecordHeadBytes);
    return ChunkRecord{compression, std::move(read), compression == 0 ? "it names no compression" : ""};
  }

 private:
  const RegionFile& region_;
  Descriptor file_;
};

Result<RegionFile> RegionFile::at(const std::filesystem::path& path, Allowance& allowance) {
  RegionFile file(path);
  std::error_code error;
  if (const std::uint64_t size = file_size(path, error); !error) allowance.earn(size);
  if (!is_gzip(peek_file(path, 2))) return file;
  CAIRN_ASSIGN(const Buffer packed, read_file(path, kMaxRegionBytes));
  CAIRN_ASSIGN(Buffer plain, gunzip(packed, allowance));
  file.inflated_ = std::make_shared<const Buffer>(std::move(plain));
  file.bytes_ = *file.inflated_;
  return file;
}

std::optional<ChunkPos> RegionFile::named_region() const {
  constexpr int kFarthestRegion = (1 << 22) - 2;
  const std::string name = path_.filename().string();
  std::string_view rest = name;
  if (!matches("r R", take_until(rest, '.'))) return std::nullopt;
  ChunkPos region(0);
  for (const int axis : {0, 1}) {
    const std::string_view digits = take_until(rest, '.');
    const auto [after, error] = read_number(digits, region[axis]);
    if (error != std::errc() || !after.empty()) return std::nullopt;
    if (region[axis] < -kFarthestRegion || region[axis] > kFarthestRegion) return std::nullopt;
  }
  return region;
}

Result<Buffer> RegionFile::table() const { return Reader(*this).bytes(0, kRegionHeaderBytes); }

Result<std::vector<int>> RegionFile::used_slots() const {
  CAIRN_ASSIGN(const Buffer header, table());
  std::vector<int> slots;
  if (header.empty()) return slots;
  if (header.size() < kRegionHeaderBytes) return fail(ErrorCode::damaged, "the file ends inside its table of chunks");
  for (int slot = 0; slot < kRegionSlots; ++slot) {
    if (Sectors::of(header, slot).is_used()) slots.push_back(slot);
  }
  return slots;
}

void RegionFile::read_external(ChunkRecord& record, int slot, std::optional<ChunkPos> region) const {
  record.compression -= kExternal;
  record.fault = "it is in a file c.X.Z.mcc, which only a region file with its own name can find";
  for (const std::optional<ChunkPos>& each : {region, named_region()}) {
    if (!each || record.fault.empty()) continue;
    const ChunkPos place = 32 * *each + ChunkPos(slot % 32, slot / 32);
    auto bytes = read_file(path_.parent_path() / fmt::format("c.{}.{}.mcc", place.x, place.y), kMaxChunkBytes);
    record.fault = bytes ? "" : bytes.error().message;
    if (bytes) record.bytes = std::move(*bytes);
  }
}

Result<std::vector<ChunkRecord>> RegionFile::read(std::span<const int> slots, std::optional<ChunkPos> region) const {
  constexpr int kMostTries = 4;
  const Reader reader(*this);
  std::vector<ChunkRecord> records(slots.size());
  CAIRN_ASSIGN(Buffer header, reader.bytes(0, kRegionHeaderBytes));
  // The game puts a chunk in sectors that another has left, so what was read holds only if the table stood still.
  for (int tries = 0; tries < kMostTries; ++tries) {
    std::uint64_t bytes = 0;  // Entries that share their sectors could make a small file fill the memory.
    for (std::size_t i = 0; i < slots.size(); ++i) {
      CAIRN_ASSIGN(records[i],
                   reader.record(header.size() < kRegionHeaderBytes ? Sectors{} : Sectors::of(header, slots[i])));
      if (records[i].compression > kExternal) read_external(records[i], slots[i], region);
      bytes += records[i].bytes.size();
      if (bytes > kMaxBytesAtOnce) {
        return fail(ErrorCode::too_large, "{}: neighbouring chunks pass the limit of {} MiB together", path_.string(),
                    kMaxBytesAtOnce >> 20);
      }
    }
    CAIRN_ASSIGN(Buffer after, reader.bytes(0, kRegionHeaderBytes));
    if (after == header) return records;
    header = std::move(after);
  }
  return fail(ErrorCode::busy, "{}: it keeps changing; close the game or stop the server's saving, and try again",
              path_.string());
}

}  // namespace cairn::minecraft
