#pragma once

#include "cairn/publish.hpp"

namespace cairn::cli {

/// Reads markers from JSON, or from a table whose first row names its columns. Errors start with the file's name.
Result<std::vector<Marker>> read_markers(const std::filesystem::path& path);

}  // namespace cairn::cli
