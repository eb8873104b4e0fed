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

// Each error from here starts with the file's name.

/// All of a file or a pipe, unless it holds more than `limit` bytes.
Result<Buffer> read_file(const std::filesystem::path& path, std::uint64_t limit);

/// The first `count` bytes of an ordinary file. Nothing for a pipe, which looking would use up, or after an error.
Buffer peek_file(const std::filesystem::path& path, std::size_t count);

/// Makes the names in the folder that holds `path` survive a loss of power.
Result<void> sync_folder_of(const std::filesystem::path& path);

/// The files and folders directly in `folder`, in no order. None if it cannot be read.
std::vector<std::filesystem::path> entries_of(const std::filesystem::path& folder);

/// A new file with no name, in the folder of `target`. It goes when it is closed. After a failure, `errno` says why.
Descriptor create_unnamed_beside(const std::filesystem::path& target);

enum class IfExists : std::uint8_t { replace, refuse };

/// A file that appears whole or not at all. It has no name until `commit`, so an error, a signal or a crash before then
/// leaves nothing behind, and an older file as it was. A device or a pipe is written directly, never replaced.
class OutputFile {
 public:
  static Result<OutputFile> create(const std::filesystem::path& path, IfExists if_exists = IfExists::replace);

  /// Appends. There is no buffer, so pieces should be large.
  Result<void> write(Bytes bytes);
  Result<void> write(std::string_view text) { return write(as_bytes(text)); }

  /// Whether it is a device or a pipe, which has each byte as it is written.
  bool is_stream() const { return target_.empty(); }

  /// For a writer that seeks.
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
