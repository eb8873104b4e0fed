#pragma once

#include <filesystem>
#include <optional>

#include "cairn/io.hpp"
#include "common/options.hpp"

namespace cairn::cli {

/// INPUT, and the options of every command that reads one.
struct Input {
  std::filesystem::path path;
  std::optional<Box> region;
  std::optional<int> tier;
  OpenOptions open_options;

  void declare(Options& options);

  /// Declares that only these cells of a tier, and those of other such calls, are needed. The rest of a save is not
  /// read.
  void need(const Box& cells, int of_tier);

  /// Opens the file, checks that it has the tier, and crops it to the region.
  Result<Scene> load_scene() const;

  /// Works like `load_scene`, without the objects of a scene.
  Result<Snapshot> load() const;

  /// Warns of each kind in `lost`. Those in `unread` are attributed to this input, and the rest to `output`.
  void warn_of(const Losses& lost, const Losses& unread, const std::filesystem::path& output) const;

  /// Warns if the region holds nothing, which is most likely a mistake. A command calls it after it has written.
  void warn_if_missed(const Scene& scene) const;

  /// Adds the file's name to an error about the world.
  Error named(const Error& error) const;

  /// A writer's error names its own file, so this adds the input's name only to an error about damage.
  Error named_if_damaged(const Error& error) const { return error.code == ErrorCode::damaged ? named(error) : error; }

 private:
  Result<Scene> open_needed() const;
};

}  // namespace cairn::cli
