#include "formats/minecraft/region_file.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/file.hpp"
#include "blocks/block_state.hpp"
#include "formats/common/cursor.hpp"
#include "formats/common/gzip.hpp"
#include "formats/minecraft/save_folder.hpp"
#include "platform/numbers.hpp"

namespace cairn::minecraft {
namespace {

constexpr std::uint64_t kMaxBytesAtOnce = 256 << 20;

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
  // Another format's signature gives a first entry that lies beyond any region, though the rest may look like a table.
  if (start.size() < kRegionHeaderBytes || Sectors::of(start, 0).first > kMaxRegionBytes / kSectorBytes) return false;
  std::vector<Sectors> used;
  for (int slot = 0; slot < kRegionSlots; ++slot) {
    if (const Sectors sectors = Sectors::of(start, slot); sectors.is_used()) used.push_back(sectors);
  }
  // Most entries must have sectors that overlap no others, in a file of a plausible size.
  std::ranges::sort(used, {}, &Sectors::first);
  std::size_t valid = 0;
  std::size_t free = kRegionHeaderBytes / kSectorBytes;
  for (const Sectors& sectors : used) {
    if (sectors.count == 0 || sectors.first < free || sectors.first > kMaxRegionBytes / kSectorBytes) continue;
    free = sectors.first + sectors.count;
    ++valid;
  }
  return 4 * valid > 3 * used.size();
}

class RegionFile::Reader {
 public:
  static Result<Reader> of(const RegionFile& region) {
    Reader reader(region);
    if (region.bytes_) return reader;
    if (region.zip_ == nullptr) {
      reader.own_file_ = Descriptor::open(region.path_);
      if (!reader.own_file_.is_open()) return reader.failure();
      return reader;
    }
    CAIRN_ASSIGN(reader.unpacked_, region.zip_->unpack(region.entry_));
    if (const auto& file = reader.unpacked_->file) {
      reader.unpacked_file_ = &file->descriptor();
    } else {
      reader.bytes_ = reader.unpacked_->bytes;
    }
    return reader;
  }

  Result<std::uint64_t> size() const {
    if (bytes_) return bytes_->size();
    if (const std::optional<std::uint64_t> found = file().size()) return *found;
    return failure();
  }

  /// Returns fewer bytes at the end of the file.
  Result<Buffer> bytes(std::size_t offset, std::size_t count) const {
    if (bytes_) {
      const Bytes rest = bytes_->subspan(std::min(offset, bytes_->size()));
      return Buffer(rest.data(), rest.data() + std::min(count, rest.size()));
    }
    Buffer read(count);
    const std::optional<std::size_t> size = file().read_at(offset, read);
    if (!size) return failure();
    read.resize(*size);
    return read;
  }

  Result<ChunkRecord> record(Sectors sectors) const {
    if (!sectors.is_used()) return ChunkRecord{};
    if (sectors.first * kSectorBytes < kRegionHeaderBytes) return ChunkRecord{.fault = "it lies in the file's header"};
    const std::size_t offset = sectors.first * kSectorBytes;
    CAIRN_ASSIGN(Buffer read, bytes(offset, std::max<std::size_t>(sectors.count, 1) * kSectorBytes));
    if (read.size() < kRecordHeadBytes)
      return ChunkRecord{.fault = "it lies past the end of the file", .is_cut_off = true};
    const std::size_t size = std::size_t{4} + big_endian<std::uint32_t>(read.data());
    if (size < kRecordHeadBytes || size > kMaxChunkBytes) return ChunkRecord{.fault = "its length is wrong"};
    // Some servers write more sectors than the table can count.
    if (size > read.size() && sectors.count == 255) {
      CAIRN_ASSIGN(read, bytes(offset, size));
    }
    if (size > read.size()) {
      const bool is_at_end = read.size() < sectors.count * kSectorBytes;
      return ChunkRecord{.fault = "it is cut short", .is_cut_off = is_at_end};
    }
    const std::uint8_t compression = read[4];
    read.resize(size);
    read.erase(read.begin(), read.begin() + kRecordHeadBytes);
    return ChunkRecord{compression, std::move(read), compression == 0 ? "it names no compression" : ""};
  }

 private:
  explicit Reader(const RegionFile& region) : region_(&region), bytes_(region.bytes_) {}

  /// Returns the file to read if there are no `bytes_`.
  const Descriptor& file() const { return unpacked_file_ != nullptr ? *unpacked_file_ : own_file_; }

  /// Builds an error from `errno`.
  tl::unexpected<Error> failure() const {
    return fail(ErrorCode::io, "{}: cannot read it: {}", region_->path_.string(),
                std::generic_category().message(errno));
  }

  const RegionFile* region_;
  std::optional<Bytes> bytes_;
  const Descriptor* unpacked_file_ = nullptr;
  Descriptor own_file_;
  std::shared_ptr<const ZippedRegions::Unpacked> unpacked_;
};

Result<RegionFile> RegionFile::at(const std::filesystem::path& path, ResourceBudget& budget) {
  RegionFile file(path);
  if (!is_gzip(peek_file(path, 2))) return file;
  CAIRN_ASSIGN(const Buffer packed, read_file(path, kMaxRegionBytes));
  CAIRN_TRY(file.inflate(packed, budget));
  return file;
}

Result<RegionFile> RegionFile::in_zip(std::shared_ptr<ZippedRegions> zip, FileTree::Entry entry,
                                      ResourceBudget& budget) {
  RegionFile file(zip->zip().path_of(entry.name));
  if (is_named(entry.name, "*.gz")) {
    CAIRN_ASSIGN(const Buffer packed, zip->zip().read(entry.name, kMaxRegionBytes));
    CAIRN_TRY(file.inflate(packed, budget));
  }
  file.zip_ = std::move(zip);
  file.entry_ = std::move(entry);
  return file;
}

Result<void> RegionFile::inflate(Bytes packed, ResourceBudget& budget) {
  CAIRN_ASSIGN(std::optional<Buffer> plain, gunzip(packed, kMaxRegionBytes));
  if (!plain) return fail(ErrorCode::damaged, "it inflates to more than the limit of 1 GiB for a region file");
  CAIRN_TRY(budget.hold(plain->size()));
  inflated_ = std::make_shared<const Buffer>(std::move(*plain));
  bytes_ = *inflated_;
  return {};
}

std::optional<ChunkPos> RegionFile::named_region() const {
  constexpr int kFarthestRegion = (1 << 22) - 2;
  const std::string own_name = name();
  std::string_view rest = own_name;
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

Result<Buffer> RegionFile::table() const {
  CAIRN_ASSIGN(const Reader reader, Reader::of(*this));
  return reader.bytes(0, kRegionHeaderBytes);
}

Result<std::vector<int>> RegionFile::used_slots() const {
  CAIRN_ASSIGN(const Buffer header, table());
  std::vector<int> slots;
  for (int slot = 0; slot < std::min<std::int64_t>(kRegionSlots, std::ssize(header) / 4); ++slot) {
    if (Sectors::of(header, slot).is_used()) slots.push_back(slot);
  }
  if (header.empty() || header.size() == kRegionHeaderBytes) return slots;
  return fail(ErrorCode::damaged, "the file is cut short inside its table, so {}{} chunk{} lost",
              header.size() < kSectorBytes ? "at least " : "", with_commas(slots.size()),
              slots.size() == 1 ? " is" : "s are");
}

Result<std::vector<int>> RegionFile::cut_off(std::span<const int> slots) const {
  CAIRN_ASSIGN(const Reader reader, Reader::of(*this));
  CAIRN_ASSIGN(const Buffer header, reader.bytes(0, kRegionHeaderBytes));
  CAIRN_ASSIGN(const std::uint64_t size, reader.size());
  std::vector<int> lost;
  for (const int slot : slots) {
    const Sectors sectors = header.size() < kRegionHeaderBytes ? Sectors{} : Sectors::of(header, slot);
    if ((std::uint64_t{sectors.first} + std::max<std::size_t>(sectors.count, 1)) * kSectorBytes <= size) continue;
    // The last sector need not be whole.
    CAIRN_ASSIGN(const ChunkRecord record, reader.record(sectors));
    if (record.is_cut_off) lost.push_back(slot);
  }
  return lost;
}

void RegionFile::read_external(ChunkRecord& record, int slot, std::optional<ChunkPos> region) const {
  record.compression -= kExternalFlag;
  record.fault = "it is in a file c.X.Z.mcc, which only a region file with its own name can find";
  for (const std::optional<ChunkPos>& each : {region, named_region()}) {
    if (!each || record.fault.empty()) continue;
    const ChunkPos place = 32 * *each + ChunkPos(slot % 32, slot / 32);
    const std::string file = fmt::format("c.{}.{}.mcc", place.x, place.y);
    auto bytes = zip_ != nullptr ? zip_->zip().read(child_name(parent_name(entry_.name), file), kMaxChunkBytes)
                                 : read_file(path_.parent_path() / file, kMaxChunkBytes);
    record.fault = bytes ? "" : bytes.error().message;
    if (bytes) record.bytes = std::move(*bytes);
  }
}

Result<std::vector<ChunkRecord>> RegionFile::read(std::span<const int> slots, std::optional<ChunkPos> region) const {
  constexpr int kMostTries = 4;
  CAIRN_ASSIGN(const Reader reader, Reader::of(*this));
  std::vector<ChunkRecord> records(slots.size());
  CAIRN_ASSIGN(Buffer header, reader.bytes(0, kRegionHeaderBytes));
  // The game reuses freed sectors, so what was read is valid only if the table did not change meanwhile.
  for (int tries = 0; tries < kMostTries; ++tries) {
    std::uint64_t bytes = 0;  // Entries that share their sectors could make a small file fill the memory.
    for (std::size_t i = 0; i < slots.size(); ++i) {
      CAIRN_ASSIGN(records[i],
                   reader.record(header.size() < kRegionHeaderBytes ? Sectors{} : Sectors::of(header, slots[i])));
      if (records[i].compression > kExternalFlag) read_external(records[i], slots[i], region);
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
