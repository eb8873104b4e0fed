#pragma once

#include <filesystem>
#include <functional>
#include <limits>
#include <string>
#include <vector>

#include "cairn/result.hpp"

namespace cairn::cli {

struct Line {
  std::size_t number = 0;  ///< Counted from 1.
  std::string text;        ///< With no space at either end.
};

/// The lines of a UTF-8 file, gzipped or not, or of standard input for "-". Blank lines, and those that start with #,
/// are left out. Errors start with the file's name.
Result<std::vector<Line>> read_lines(const std::filesystem::path& path);

/// Visits the same lines one at a time. The file may have any size unless `most_bytes` is given.
using LineVisitor = std::function<Result<void>(const Line&)>;
Result<void> for_each_line(const std::filesystem::path& path, const LineVisitor& visit,
                           std::size_t most_bytes = std::numeric_limits<std::size_t>::max());

}  // namespace cairn::cli
