#pragma once

#include <filesystem>
#include <optional>

#include "cairn/io.hpp"
#include "options.hpp"

namespace cairn::cli {

/// INPUT, and the options of every command that reads one.
struct Input {
  std::filesystem::path path;
  std::optional<Box> region;
  std::optional<int> tier;
  OpenOptions open_options;

  void declare(Options& options);

  /// Says that only these cells of a tier, and any others so named, will be looked at. The rest of a save is not read.
  void need(const Box& cells, int of_tier);

  /// Opens the file, checks that it has the tier, and crops it to the region.
  Result<Scene> load_scene() const;

  /// The same, without the objects of a scene.
  Result<Snapshot> load() const;

  /// For returning an error about the world, which knows nothing of its file.
  tl::unexpected<Error> named(const Error& error) const;

 private:
  Result<Scene> open_needed() const;
};

}  // namespace cairn::cli
