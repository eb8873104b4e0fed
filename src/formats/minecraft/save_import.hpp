#pragma once

// The ways that `open` reads a save.

#include "base/file_tree.hpp"
#include "formats/formats.hpp"

namespace cairn::minecraft {

/// In memory if it fits under the cap, and then with full detail alone; or else through a temporary file.
Result<WorldState> read_save(const std::filesystem::path& path, const OpenOptions& options);

/// The same for a zip that is open already, and for which `holds_save`. Its errors give the cause alone, or a file in
/// it.
Result<WorldState> read_zipped_save(const std::shared_ptr<const FileTree>& zip, const OpenOptions& options);

/// The same for one region file's bytes. `path` is where they came from, and may be empty.
Result<WorldState> read_region(Bytes bytes, const Reading& reading);

}  // namespace cairn::minecraft
