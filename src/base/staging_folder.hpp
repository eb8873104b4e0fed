#pragma once

#include "base/file.hpp"

namespace cairn {

/// A hidden folder that holds the files of an output until all are written. The destructor deletes whatever has not
/// been moved out. If the program is killed, the next `sweep` does.
class StagingFolder {
 public:
  /// Sweeps `parent` first. Errors give the cause alone.
  static Result<StagingFolder> create(const std::filesystem::path& parent);

  /// Removes the staging folders in `parent` that no running program is using.
  static void sweep(const std::filesystem::path& parent);

  StagingFolder(StagingFolder&&) noexcept = default;
  StagingFolder& operator=(StagingFolder&&) = delete;
  ~StagingFolder();

  const std::filesystem::path& path() const { return path_; }

 private:
  StagingFolder() = default;

  std::filesystem::path path_;
  Descriptor lock_;
};

/// Creates an output's folder and its missing parents. The destructor removes those that are still empty.
class NewFolders {
 public:
  explicit NewFolders(const std::filesystem::path& folder);
  NewFolders(const NewFolders&) = delete;
  NewFolders& operator=(const NewFolders&) = delete;
  ~NewFolders();

 private:
  std::vector<std::filesystem::path> made_;  // The deepest first.
};

/// Returns the system's folder for temporary files.
Result<std::filesystem::path> temporary_folder();

}  // namespace cairn
