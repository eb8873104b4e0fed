#pragma once

// The folders of a save that is being written: its base, and the draft that becomes the output.

#include "base/staging_folder.hpp"
#include "cairn/minecraft_save.hpp"
#include "formats/minecraft/save_folder.hpp"
#include "platform/lock_file.hpp"
#include "store/new_world.hpp"

namespace cairn::minecraft {

/// Fails if the game has the save in `folder` open. While the result lives, the game cannot open it. The game has
/// locked its saves since 1.16.
Result<std::optional<LockFile>> lock_against_game(const std::filesystem::path& folder);

/// A hidden folder beside the output, which takes the output's name once it is complete.
class SaveDraft {
 public:
  /// Fails if `output` exists, unless it is an empty folder, or is a save and `overwrite` is set. It may neither hold
  /// nor lie in `base`, if that is not empty.
  static Result<std::unique_ptr<SaveDraft>> create(const std::filesystem::path& output,
                                                   const std::filesystem::path& base, bool overwrite);

  SaveDraft(std::filesystem::path output, std::unique_ptr<NewFolders> parents, StagingFolder staging,
            std::optional<LockFile> lock);

  const std::filesystem::path& path() const { return path_; }
  const std::filesystem::path& output() const { return output_; }

  /// Each copies from the save in `source`, and leaves alone a file that the draft already has. Links are followed, so
  /// that the copy shares nothing with the original. `name` is relative to the save, and need not exist.
  Result<void> copy_file(const std::filesystem::path& source, const std::filesystem::path& name) const;
  Result<void> copy_all(const std::filesystem::path& source, const ProgressRange& progress) const;

  /// Unpacks a zipped save.
  Result<void> unpack(const SaveFolder& source, const ProgressRange& progress) const;

  Result<void> commit();

 private:
  std::filesystem::path output_;
  std::unique_ptr<NewFolders> parents_;
  StagingFolder staging_;
  std::filesystem::path path_;
  std::optional<LockFile> lock_;  // On the save to be replaced.
};

}  // namespace cairn::minecraft
