#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "base/bytes.hpp"
#include "cairn/result.hpp"
#include "platform/descriptor.hpp"

namespace cairn {

// Every error message from this header starts with the file's name.

/// Reads a whole file or pipe. Fails if it holds more than `limit` bytes.
Result<Buffer> read_file(const std::filesystem::path& path, std::uint64_t limit);

/// Returns the first `count` bytes of a regular file. It returns none after an error, or for a pipe, whose bytes a read
/// would consume.
Buffer peek_file(const std::filesystem::path& path, std::size_t count);

/// Makes the names in the folder that holds `path` survive a loss of power.
Result<void> sync_folder_of(const std::filesystem::path& path);

/// Lists the files and folders directly in `folder`, in no order. The list is empty if the folder cannot be read.
std::vector<std::filesystem::path> entries_of(const std::filesystem::path& folder);

/// Creates an anonymous file in the folder of `target`. Closing deletes it. After a failure, `errno` says why.
Descriptor create_unnamed_beside(const std::filesystem::path& target);

enum class IfExists : std::uint8_t { replace, refuse };

/// Writes a file atomically. It has no name until `commit`, so an error, a signal or a crash before then leaves nothing
/// behind, and an older file as it was. A device or a pipe is written directly, never replaced.
class OutputFile {
 public:
  static Result<OutputFile> create(const std::filesystem::path& path, IfExists if_exists = IfExists::replace);

  /// Appends. There is no buffer, so pieces should be large.
  Result<void> write(Bytes bytes);
  Result<void> write(std::string_view text) { return write(as_bytes(text)); }

  /// Whether the target is a device or a pipe, which receives each byte as it is written.
  bool is_stream() const { return target_.empty(); }

  /// Gives direct access to a writer that needs to seek.
  const Descriptor& descriptor() const { return file_; }

  /// Gives the file its name. Call it once, last.
  Result<void> commit();

 private:
  OutputFile() = default;

  std::filesystem::path path_;    // As the caller gave it.
  std::filesystem::path target_;  // With links followed. Empty for a device or a pipe.
  IfExists if_exists_ = IfExists::replace;
  Descriptor file_;
};

}  // namespace cairn
