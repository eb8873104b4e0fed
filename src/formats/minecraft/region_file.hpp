#pragma once

#include <filesystem>
#include <memory>

#include "base/resource_budget.hpp"
#include "formats/minecraft/chunk_record.hpp"
#include "formats/minecraft/zipped_regions.hpp"

namespace cairn::minecraft {

inline constexpr int kRegionSlots = 1024;
inline constexpr std::size_t kRegionHeaderBytes = 8192;
inline constexpr std::size_t kSectorBytes = 4096;

/// A record starts with its length and its compression type, which has this flag if the data is in an .mcc file.
inline constexpr std::size_t kRecordHeadBytes = 5;
inline constexpr std::uint8_t kExternalFlag = 128;

/// Whether these first bytes look like a region's table of chunks. The format has no signature.
bool is_region(Bytes start);

/// Reads an .mca file. It is opened for each call, so a save may have any number, and the game may be writing it
/// meanwhile.
class RegionFile {
 public:
  explicit RegionFile(std::filesystem::path path) : path_(std::move(path)) {}

  /// This also accepts a gzipped file, which is kept in memory.
  static Result<RegionFile> at(const std::filesystem::path& path, ResourceBudget& budget);

  static Result<RegionFile> in_zip(std::shared_ptr<ZippedRegions> zip, FileTree::Entry entry, ResourceBudget& budget);

  /// `bytes` must outlive it. `path` only says where its oversized chunks are, and may be empty.
  RegionFile(std::filesystem::path path, Bytes bytes) : path_(std::move(path)), bytes_(bytes) {}

  /// The path for messages, and its last part.
  const std::filesystem::path& path() const { return path_; }
  std::string name() const { return zip_ != nullptr ? std::string(leaf_name(entry_.name)) : path_.filename().string(); }

  /// Parses the region's position from a name such as r.-1.0.mca.
  std::optional<ChunkPos> named_region() const;

  /// Returns the slots that hold a chunk. Fails with `ErrorCode::damaged` if the table is truncated.
  Result<std::vector<int>> used_slots() const;

  /// Returns the `slots` whose chunks are lost because the file is truncated.
  Result<std::vector<int>> cut_off(std::span<const int> slots) const;

  /// Returns the header, which has each chunk's location and timestamp.
  Result<Buffer> table() const;

  /// Reads a consistent set of records, even while the game writes. `region` is the file's position, if that is known.
  /// A slot that is no longer in use gives a record that `is_absent`.
  Result<std::vector<ChunkRecord>> read(std::span<const int> slots, std::optional<ChunkPos> region) const;

 private:
  class Reader;

  Result<void> inflate(Bytes packed, ResourceBudget& budget);
  void read_external(ChunkRecord& record, int slot, std::optional<ChunkPos> region) const;

  std::filesystem::path path_;
  std::optional<Bytes> bytes_;
  std::shared_ptr<const Buffer> inflated_;
  std::shared_ptr<ZippedRegions> zip_;  // Null unless the file is `entry_` in this zip.
  FileTree::Entry entry_;
};

}  // namespace cairn::minecraft
