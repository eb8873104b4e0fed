#pragma once

#include "base/staging_folder.hpp"
#include "publish/manifest.hpp"
#include "publish/pack_folder.hpp"
#include "publish/viewer_files.hpp"

namespace cairn::published {

/// The folder that `publish` writes. Nothing in it changes before `commit`. It may throw a `filesystem_error`.
class SiteFolder {
 public:
  /// `options` must outlive it.
  static Result<std::unique_ptr<SiteFolder>> open(const std::filesystem::path& given, const PublishOptions& options);

  SiteFolder(std::filesystem::path folder, ViewerFiles viewer, const PublishOptions& options);

  /// Its absolute path, with links followed.
  const std::filesystem::path& path() const { return folder_; }
  const std::string& viewer_hash() const { return viewer_.hash; }
  PackFolder& packs() { return *packs_; }

  /// Makes `version` the current one, and removes the files that no version needs any more.
  Result<Publication> commit(const SiteVersion& version, std::vector<Marker> markers);

 private:
  Result<void> prepare(const std::filesystem::path& given);
  std::vector<SiteVersion> versions_to_keep(const SiteVersion& newest);
  bool shows_less(const SiteVersion& before, const SiteVersion& after);

  /// Writes a file atomically, unless it has that content already.
  Result<void> put_file(std::string_view name, std::string_view content, Publication& done);

  std::filesystem::path folder_;
  ViewerFiles viewer_;
  const PublishOptions& options_;
  NewFolders parents_;
  Descriptor lock_;
  std::optional<StagingFolder> staging_;
  std::filesystem::path draft_;  // The folder itself, or else where a new one is assembled.
  std::unique_ptr<PackFolder> packs_;
  std::vector<SiteVersion> earlier_;
};

}  // namespace cairn::published
