#pragma once

#include <variant>

#include "base/file_content.hpp"
#include "cairn/io.hpp"

namespace cairn {

/// As `open`; but for a scene, which only `open_scene` can read, its text.
Result<std::variant<World, FileContent>> open_unless_scene(const std::filesystem::path& path,
                                                           const OpenOptions& options);

}  // namespace cairn
