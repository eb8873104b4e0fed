#pragma once

// Finds a world's folder, and reads its level.dat.

#include <array>

#include "cairn/geometry.hpp"
#include "formats/minecraft/save_folder.hpp"

namespace cairn::bedrock {

/// Returns the worlds that `path` may mean: a world's folder, its level.dat or its db, a zip, or a folder in a zip.
/// Only a zip can hold several.
std::vector<minecraft::SaveFolder> worlds_at(const std::filesystem::path& path);

/// Returns none if the zip also holds a Java save.
std::vector<minecraft::SaveFolder> worlds_in_zip(const std::shared_ptr<const FileTree>& zip);

struct Level {
  static Result<Level> parse(Bytes level_dat);

  std::array<std::int64_t, 3> release{};  ///< The game that opened the world last, or zeros before 1.1.
  std::optional<Vec3i> spawn;
  bool spawns_on_surface = false;  ///< If so, the Y of `spawn` means nothing.
};

}  // namespace cairn::bedrock
