#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "cairn/block_models.hpp"
#include "cairn/losses.hpp"
#include "cairn/progress.hpp"
#include "cairn/scene.hpp"
#include "cairn/world.hpp"

namespace cairn {

struct OpenOptions;

/// A labelled place on a map. Its texts are plain, in UTF-8.
struct Marker {
  std::string name{};
  Vec3d position{};  ///< In full-detail voxels.
  std::string description{};
  std::string dimension{};  ///< As in `MinecraftOptions`. By default it is the overworld, or else the only world.
  std::optional<Color> color{};
};

inline constexpr std::size_t kMaxMarkers = 100'000;

struct PublishOptions {
  /// The folder of the viewer's own files, which are copied. An installation has it as `share/cairn/viewer`.
  std::filesystem::path viewer{};
  std::string title{};     ///< The page's title, as plain text in UTF-8.
  int tier = 0;            ///< The tier that becomes full detail. Finer tiers are left out.
  bool overwrite = false;  ///< Whether an earlier page may be updated or replaced.
  ProgressCallback progress{};
  bool strict = false;  ///< Whether any loss is an error, which leaves the folder as it was.

  /// Of a Minecraft save, only what can be seen from the open air is published, unless this is set.
  bool keep_hidden = false;
  /// Publishes only these full-detail voxels, and the objects and markers there. Unlike cropping the world first, it
  /// does not lay open what it cuts through.
  std::optional<Box> region{};
  BlockModels blocks{};  ///< The page gets the models and textures of the blocks that it shows.
  std::vector<Marker> markers{};

  /// How long the files of a replaced world stay, for its visitors. If less is published than before, they go at once.
  std::chrono::seconds grace{900};
  /// A private folder, which lets `publish_file` read only what has changed in a Java save. Sites may share one. It
  /// tells of hidden blocks, so it must not be served.
  std::filesystem::path cache{};
  std::function<void(const std::string&)> warn{};
};

struct Publication {
  std::uint64_t files = 0;  ///< These two are the totals of the site, with its viewer, but not its replaced worlds.
  std::uint64_t bytes = 0;
  Losses lost{};  ///< What was left out in reading the world.

  std::uint64_t files_written = 0;
  std::uint64_t bytes_written = 0;
  std::uint64_t files_removed = 0;
  std::uint64_t chunks_read = 0;  ///< How often a chunk of a Java save was decoded.
  std::vector<std::string> dimensions{};
};

/// Writes a web page that shows a world or a scene, as static files from which a browser fetches only what is in view.
/// The world may be far larger than memory, and the files are the same at any thread count.
///
/// The page appears or changes atomically. Only files with new content are written, and all else in `folder` is left
/// alone. It fails with `ErrorCode::busy` while another call is writing there.
Result<Publication> publish(const Snapshot& world, const std::filesystem::path& folder, const PublishOptions& options);
Result<Publication> publish(const Scene& scene, const std::filesystem::path& folder, const PublishOptions& options);

/// Opens and publishes any input. Of a save it takes every dimension, unless one is chosen or there is a region. The
/// game may be writing it meanwhile.
Result<Publication> publish_file(const std::filesystem::path& input, const std::filesystem::path& folder,
                                 const OpenOptions& from, const PublishOptions& options);

}  // namespace cairn
