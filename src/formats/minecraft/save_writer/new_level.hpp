#pragma once

#include <filesystem>

#include "cairn/geometry.hpp"
#include "cairn/result.hpp"

namespace cairn::minecraft {

/// A new save in creative mode, whose overworld generates nothing but air.
struct NewLevel {
  std::string name;
  int data_version = 0;
  std::int64_t seed = 0;  ///< It tells this save from others.
  Vec3i spawn{};
  double yaw = 0;  ///< The way that the player faces, in the game's degrees.

  /// Returns the overworld's folder of region files, relative to the save.
  std::filesystem::path regions() const;

  /// Writes level.dat, and the files that newer versions have split off from it.
  Result<void> write(const std::filesystem::path& folder) const;
};

}  // namespace cairn::minecraft
