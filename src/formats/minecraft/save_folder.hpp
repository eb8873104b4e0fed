#pragma once

#include <filesystem>
#include <vector>

#include "cairn/io.hpp"

namespace cairn::minecraft {

/// Whether a name ends in .mca, or in that and .gz, in any letter case.
bool has_region_name(const std::filesystem::path& path);

/// The region files of a save's dimension, of a folder of them, or `path` itself, in the order of their names.
Result<std::vector<std::filesystem::path>> region_paths(const std::filesystem::path& path, const OpenOptions& options);

}  // namespace cairn::minecraft
