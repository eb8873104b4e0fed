#pragma once

#include "cairn/io.hpp"
#include "publish/site_folder.hpp"
#include "publish/world_publisher.hpp"

namespace cairn::published {

/// Publishes one dimension of a Java save. It reads only what has changed since the run that left its cache.
struct SaveJob {
  const std::filesystem::path& save;
  const OpenOptions& from;  ///< It names the dimension.
  const PublishOptions& options;
  SiteFolder& site;
  std::filesystem::path cache;  ///< A private folder for this dimension alone.
  ProgressRange progress;
};

Result<WrittenWorld> write_save(const SaveJob& job);

}  // namespace cairn::published
