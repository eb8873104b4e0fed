#pragma once

#include <unordered_map>

#include "base/file.hpp"
#include "store/wire.hpp"

namespace cairn {

/// A file that keeps the finished pieces of a long job, for the next try if this one is stopped. Entries are only
/// appended and never synced: each has a checksum, and whatever follows one that was cut short is dropped.
class Journal {
 public:
  /// Makes the file if there is none. Fails if another job has it, or if it is no journal. Errors start with its name.
  static Result<Journal> open(const std::filesystem::path& path);

  /// The entries with this key that earlier tries left, oldest first. For any thread.
  std::vector<Blob> find(std::uint64_t key) const;

  Result<void> append(std::uint64_t key, Bytes content);

  void remove();

 private:
  struct Head {
    std::uint64_t key = 0;
    std::uint64_t size = 0;
  };

  Journal() = default;

  Buffer read(std::uint64_t offset, std::uint64_t count) const;

  /// Empty if there is no valid entry there.
  Buffer entry_at(std::uint64_t offset, Head& head) const;
  Result<void> write(Bytes bytes);

  std::filesystem::path path_;
  Descriptor file_;
  std::uint64_t end_ = 0;
  std::unordered_map<std::uint64_t, std::vector<std::uint64_t>> offsets_;
};

}  // namespace cairn
