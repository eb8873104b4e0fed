#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

#include "cairn/losses.hpp"
#include "cairn/progress.hpp"
#include "cairn/scene.hpp"
#include "cairn/world.hpp"

namespace cairn {

struct PublishOptions {
  /// The folder of the viewer's own files, which are copied. An installation has it as `share/cairn/viewer`.
  std::filesystem::path viewer{};
  std::string title{};     ///< The page's title, as plain text in UTF-8.
  int tier = 0;            ///< The tier that becomes full detail. Finer tiers are left out.
  bool overwrite = false;  ///< Whether the files of an earlier page may be replaced.
  ProgressCallback progress{};
  bool strict = false;  ///< Whether any loss is an error, which leaves the folder as it was.
};

/// The totals of what `publish` wrote, the viewer included.
struct Publication {
  std::uint64_t files = 0;
  std::uint64_t bytes = 0;
  Losses lost{};  ///< What was left out in reading the world, and a scene's objects.
};

/// Writes a web page that shows `world`, as static files from which a browser fetches only what is in view. The world
/// may be far larger than memory, and the files are the same at any thread count.
///
/// The page appears atomically. It replaces the world of an earlier page, and leaves all else in `folder` alone.
Result<Publication> publish(const Snapshot& world, const std::filesystem::path& folder, const PublishOptions& options);

/// Publishes a scene's world. Its objects count as lost.
Result<Publication> publish(const Scene& scene, const std::filesystem::path& folder, const PublishOptions& options);

}  // namespace cairn
