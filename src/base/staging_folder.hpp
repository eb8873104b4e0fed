#pragma once

#include "base/file.hpp"

namespace cairn {

/// A hidden folder in which the files of an output wait until all are written. What has not been moved out of it goes
/// with this object; or, if the program is killed, with the next `sweep`.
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

/// Makes a folder and its missing parents, for an output. Those that are still empty go again with this object.
class NewFolders {
 public:
  explicit NewFolders(const std::filesystem::path& folder);
  NewFolders(const NewFolders&) = delete;
  NewFolders& operator=(const NewFolders&) = delete;
  ~NewFolders();

 private:
  std::vector<std::filesystem::path> made_;  // The deepest first.
};

}  // namespace cairn
