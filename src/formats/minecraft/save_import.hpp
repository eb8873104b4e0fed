#pragma once

// The ways that `open` reads a save.

#include "formats/formats.hpp"

namespace cairn::minecraft {

/// In memory if it fits under the cap, and then with full detail alone; or else through a temporary file.
Result<WorldState> read_save(const std::filesystem::path& path, const OpenOptions& options);

/// The same for one region file's bytes. `path` is where they came from, and may be empty.
Result<WorldState> read_region(Bytes bytes, const Reading& reading);

}  // namespace cairn::minecraft
