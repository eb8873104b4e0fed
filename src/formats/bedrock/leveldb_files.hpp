#pragma once

#include <atomic>
#include <map>
#include <mutex>

#include "base/file_content.hpp"
#include "formats/minecraft/save_folder.hpp"

namespace cairn::bedrock {

/// Read-only access to the files of a database, on disk or in a zip. It is thread-safe, and keeps no file open.
/// Errors start with the file's path.
class DatabaseFiles {
 public:
  /// A zip's files are unpacked on demand. Once they take `most_held` bytes, further ones go to temporary files.
  DatabaseFiles(minecraft::SaveFolder folder, std::uint64_t most_held);

  std::vector<std::string> names() const;
  bool has(const std::string& name) const { return files_.contains(name); }
  std::string path_of(const std::string& name) const { return folder_.tree->path_of(child_name(folder_.name, name)); }

  /// Whether a file exists, and starts with the header of one of the game's encrypted files.
  bool is_encrypted(const std::string& name) const;

  Result<FileContent> whole(const std::string& name) const;

  /// Fills `out` with the bytes from `offset` on. A file that is missing or too short counts as damaged.
  Result<void> read_at(const std::string& name, std::uint64_t offset, std::span<std::uint8_t> out) const;

 private:
  struct File {
    std::uint64_t size = 0;
    mutable std::once_flag once;
    mutable Result<FileContent> unzipped;
  };

  Result<const File*> find(const std::string& name) const;
  Result<FileContent> unzip(const std::string& name, std::uint64_t most_held) const;
  std::filesystem::path on_disk(const std::string& name) const { return folder_.tree->path() / folder_.name / name; }

  minecraft::SaveFolder folder_;
  std::uint64_t most_held_;
  std::map<std::string, File> files_;
  mutable std::atomic<std::uint64_t> unzipped_bytes_ = 0;
};

}  // namespace cairn::bedrock
