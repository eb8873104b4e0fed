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

  /// Says that only these cells of a tier, and any others so named, will be looked at. The rest of a save is not read.
  void need(const Box& cells, int of_tier);

  /// Opens the file, checks that it has the tier, and crops it to the region.
  Result<Scene> load_scene() const;

  /// The same, without the objects of a scene.
  Result<Snapshot> load() const;

  /// Warns of each kind in `lost`. Those in `unread` are put down to this input, and the rest to `output`.
  void warn_of(const Losses& lost, const Losses& unread, const std::filesystem::path& output) const;

  /// For a command that has written what it loaded: a region that holds nothing is most likely a mistake.
  void warn_if_missed(const Scene& scene) const;

  /// For returning an error about the world, which knows nothing of its file.
  Error named(const Error& error) const;

  /// For the error of a writer, which names its own file unless it met damage in this one.
  Error named_if_damaged(const Error& error) const { return error.code == ErrorCode::damaged ? named(error) : error; }

 private:
  Result<Scene> open_needed() const;
};

}  // namespace cairn::cli
