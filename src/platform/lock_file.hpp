#pragma once

#include <filesystem>
#include <vector>

#include "platform/descriptor.hpp"

namespace cairn {

enum class LockMode : std::uint8_t { none, shared, exclusive };

/// Advisory locks on ranges of a file's bytes. They belong to this object, not to the process: they hold against other
/// objects in the same program, and survive the closing of other descriptors, unlike the classic POSIX ones.
///
/// Windows enforces locks, so lock only bytes that nobody reads or writes. A range must not cover part of one that this
/// object holds. One thread at a time may call `set`.
class LockFile {
 public:
  /// Check `is_open`, and `errno` if it is not.
  LockFile(const std::filesystem::path& path, bool writable);
  LockFile(LockFile&&) = default;
  LockFile& operator=(LockFile&&) = default;
  ~LockFile();

  bool is_open() const { return file_.is_open(); }

  /// Never waits. After a failure, `was_contended` says whether another lock was the cause.
  bool set(LockMode mode, std::int64_t first, std::int64_t count = 1) const;
  static bool was_contended();

  /// Whether another object holds a lock on any of these bytes. This one must hold none. Returns true if the query
  /// fails.
  bool is_held(std::int64_t first, std::int64_t count = 1) const;

  /// Whether `path` still names this file.
  bool is_at(const std::filesystem::path& path) const;

 private:
  struct Range {
    LockMode mode;
    std::int64_t first;
    std::int64_t count;
  };

  Descriptor file_;
  mutable std::vector<Range> held_;  // Only for Windows, which neither converts nor merges locks.
};

}  // namespace cairn
