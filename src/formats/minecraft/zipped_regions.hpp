#pragma once

#include <map>
#include <mutex>
#include <optional>

#include "base/file.hpp"
#include "base/file_tree.hpp"

namespace cairn::minecraft {

/// No region file is larger, as its table could not reach the rest.
inline constexpr std::size_t kMaxRegionBytes = std::size_t{1} << 30;

/// Unpacks the region files of a zip on demand, because reading chunks needs random access. If they are few they stay
/// in memory. Otherwise each goes to an anonymous file in TMPDIR, and the least recently used (LRU) are evicted. It is
/// thread-safe.
class ZippedRegions {
 public:
  struct Unpacked {
    Buffer bytes;
    std::optional<OutputFile> file;  ///< Used in place of `bytes`. It is never committed.
  };

  /// `total_bytes` is the size of all the entries that may be asked for.
  ZippedRegions(std::shared_ptr<const FileTree> zip, std::uint64_t total_bytes, std::uint64_t max_memory);

  const FileTree& zip() const { return *zip_; }

  Result<std::shared_ptr<const Unpacked>> unpack(const FileTree::Entry& entry);

 private:
  struct Kept {
    std::mutex mutex;  // Held while it is unpacked.
    std::shared_ptr<const Unpacked> unpacked;
    std::uint64_t size = 0;
    std::uint64_t last_use = 0;
  };

  std::shared_ptr<Kept> keep(const FileTree::Entry& entry);
  Result<void> write(const FileTree::Entry& entry, OutputFile& file) const;

  std::shared_ptr<const FileTree> zip_;
  bool in_memory_;
  std::uint64_t most_bytes_at_once_;  // Entries up to this size are inflated whole, which is faster.

  std::mutex mutex_;
  std::map<std::string, std::shared_ptr<Kept>> kept_;
  std::uint64_t kept_bytes_ = 0;
  std::uint64_t uses_ = 0;
};

}  // namespace cairn::minecraft
