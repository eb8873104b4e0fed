#pragma once

#include <variant>

#include "base/bytes.hpp"
#include "cairn/io.hpp"

namespace cairn {

/// As `open`; but for a scene, which only `open_scene` can read, its text.
Result<std::variant<World, Buffer>> open_unless_scene(const std::filesystem::path& path, const OpenOptions& options);

}  // namespace cairn
