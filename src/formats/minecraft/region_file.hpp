#pragma once

#include <filesystem>
#include <memory>

#include "base/resource_budget.hpp"
#include "formats/minecraft/chunk_record.hpp"
#include "formats/minecraft/zipped_regions.hpp"

namespace cairn::minecraft {

inline constexpr int kRegionSlots = 1024;
inline constexpr std::size_t kRegionHeaderBytes = 8192;

/// Whether a file that starts so has a region's table of chunks, which is all that it has for a signature.
bool is_region(Bytes start);

/// An .mca file, which is only ever read. It is opened for each call, so a save may have any number, and the game may
/// be writing it meanwhile.
class RegionFile {
 public:
  explicit RegionFile(std::filesystem::path path) : path_(std::move(path)) {}

  /// Also takes one that is gzipped, which is kept in memory.
  static Result<RegionFile> at(const std::filesystem::path& path, ResourceBudget& budget);

  static Result<RegionFile> in_zip(std::shared_ptr<ZippedRegions> zip, FileTree::Entry entry, ResourceBudget& budget);

  /// `bytes` must outlive it. `path` only says where its oversized chunks are, and may be empty.
  RegionFile(std::filesystem::path path, Bytes bytes) : path_(std::move(path)), bytes_(bytes) {}

  /// For messages, and its last part.
  const std::filesystem::path& path() const { return path_; }
  std::string name() const { return zip_ != nullptr ? std::string(leaf_name(entry_.name)) : path_.filename().string(); }

  /// The region that a name such as r.-1.0.mca gives.
  std::optional<ChunkPos> named_region() const;

  /// Those that hold a chunk. Fails as damaged if the table is cut short.
  Result<std::vector<int>> used_slots() const;

  /// Those of `slots` whose chunks the file has lost by ending too soon.
  Result<std::vector<int>> cut_off(std::span<const int> slots) const;

  /// Where each chunk is, and when it was saved.
  Result<Buffer> table() const;

  /// The records of one moment. `region` is where the file lies, if that is known. A slot that is no longer in use
  /// gives a record with no compression and no fault.
  Result<std::vector<ChunkRecord>> read(std::span<const int> slots, std::optional<ChunkPos> region) const;

 private:
  class Reader;

  Result<void> inflate(Bytes packed, ResourceBudget& budget);
  void read_external(ChunkRecord& record, int slot, std::optional<ChunkPos> region) const;

  std::filesystem::path path_;
  std::optional<Bytes> bytes_;
  std::shared_ptr<const Buffer> inflated_;
  std::shared_ptr<ZippedRegions> zip_;  // Null unless the file is `entry_` of it.
  FileTree::Entry entry_;
};

}  // namespace cairn::minecraft
