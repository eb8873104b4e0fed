#pragma once

#include <filesystem>
#include <optional>

#include "base/staging_folder.hpp"

namespace cairn::published {

/// A folder that only this user can read, for what one site must not show.
class PrivateFolder {
 public:
  /// Creates one that the destructor removes.
  static Result<PrivateFolder> temporary();

  /// Opens the folder of `site` within `cache`, and removes those of sites that are gone.
  static Result<PrivateFolder> of_site(const std::filesystem::path& cache, const std::filesystem::path& site);

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
  std::optional<StagingFolder> temporary_;
  Descriptor lock_;
};

}  // namespace cairn::published
