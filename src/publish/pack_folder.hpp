#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <set>

#include "site/pack_source.hpp"

namespace cairn::published {

/// Writes a file and the folders that it needs. It is not synced, because that would take longer than all the rest.
Result<void> write_plain_file(const std::filesystem::path& path, Bytes bytes);

/// Packs by their paths.
using PackSet = std::map<std::string, PackName>;

struct FileTotals {
  std::uint64_t files = 0;
  std::uint64_t bytes = 0;
};

/// A folder of packs. New ones wait in a staging folder, and only those that are still needed in the end move in.
class PackFolder {
 public:
  PackFolder(std::filesystem::path folder, std::filesystem::path staging);

  /// These two are thread-safe. `put` writes nothing if the file is already there.
  Result<void> put(const PackName& name, Bytes file);
  Result<Blob> get(const PackName& name) const;

  /// The source must not outlive this.
  std::shared_ptr<PackSource> source(std::uint64_t memory_cap) const;

  /// Adds `root` and all that it leads to. If any is missing it fails, but still adds what it can.
  Result<void> gather(const PackName& root, PackSet& packs);

  FileTotals totals_of(const PackSet& packs) const;

  /// Moves the new ones of `packs` into the folder, and returns their totals.
  FileTotals move_in(const PackSet& packs);

  /// Removes the packs other than `kept`, and returns their count. Files with other kinds of name stay.
  std::uint64_t keep_only(const PackSet& kept);

 private:
  std::filesystem::path folder_;
  std::filesystem::path staging_;
  std::map<std::string, std::uint64_t> stored_;  // Sizes by path.
  std::map<std::string, std::vector<PackName>> links_;
  Packer packer_;

  mutable std::mutex mutex_;
  std::map<std::string, std::uint64_t> staged_;
};

}  // namespace cairn::published
