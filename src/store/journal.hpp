#pragma once

#include <unordered_map>

#include "base/file.hpp"
#include "base/wire.hpp"

namespace cairn {

/// An append-only checkpoint file, which keeps the finished pieces of a long job so that it can resume. It is never
/// synced. Each entry has a checksum, and everything from the first truncated entry on is dropped.
class Journal {
 public:
  /// Opens or creates the file. Fails if another job has locked it, or if it is not a journal. Errors start with its
  /// name.
  static Result<Journal> open(const std::filesystem::path& path);

  /// Returns the entries with this key that earlier runs left, oldest first. It is thread-safe.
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

  /// Returns no bytes if there is no valid entry at `offset`.
  Buffer entry_at(std::uint64_t offset, Head& head) const;
  Result<void> write(Bytes bytes);

  std::filesystem::path path_;
  Descriptor file_;
  std::uint64_t end_ = 0;
  std::unordered_map<std::uint64_t, std::vector<std::uint64_t>> offsets_;
};

}  // namespace cairn
