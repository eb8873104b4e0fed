#pragma once

#include <set>

#include "cairn/publish.hpp"

namespace cairn::cli {

struct MarkerFile {
  std::vector<Marker> markers;
  std::set<std::string> other_fields;  ///< The columns or keys that a marker does not have.
};

/// Reads markers from JSON, or from a table with a row that names its columns. Errors start with the file's name.
Result<MarkerFile> read_markers(const std::filesystem::path& path);

}  // namespace cairn::cli
