#pragma once

// Gives access to an input of any size as one span of bytes, while staying under a memory cap.

#include <memory>

#include "base/file.hpp"

namespace cairn {

/// Bytes in memory, or a file that is mapped into it. Copies share them.
class FileContent {
 public:
  FileContent() = default;
  explicit FileContent(Buffer bytes);

  /// The bytes must outlive the result.
  static FileContent borrow(Bytes bytes);

  /// Loads a whole file or pipe, and fails if it holds more than `limit` bytes. Above `most_held` bytes it is
  /// memory-mapped. Errors start with the file's name.
  static Result<FileContent> load(const std::filesystem::path& path, std::uint64_t limit, std::uint64_t most_held);

  Bytes bytes() const { return bytes_; }

  /// Releases the resident pages of a mapped file. All the bytes stay readable.
  void drop_pages() const;

 private:
  friend class Spool;

  static Result<FileContent> map(const Descriptor& file, std::uint64_t size);

  std::shared_ptr<const void> owner_;
  Bytes bytes_;
  bool is_mapped_ = false;
};

/// Collects bytes in memory, and spills them to an anonymous temporary file once they exceed `most_held`.
class Spool {
 public:
  explicit Spool(std::uint64_t most_held) : most_held_(most_held) {}

  std::uint64_t size() const { return size_; }

  Result<void> append(Bytes bytes);

  /// Call it once, last.
  Result<FileContent> finish();

 private:
  Result<void> write_held();

  std::uint64_t most_held_;
  std::uint64_t size_ = 0;
  Buffer held_;  // The bytes that have not been written to the file.
  Descriptor file_;
};

}  // namespace cairn
