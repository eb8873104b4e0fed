#pragma once

#include "cairn/io.hpp"

namespace cairn::bedrock {

/// Whether `path` is a Bedrock world's folder or its level.dat, or a zip that holds such a world and no Java save.
bool is_world(const std::filesystem::path& path);

/// Does the work of `import_minecraft` for such a world.
Result<MinecraftImport> import_world(const std::filesystem::path& world, const std::filesystem::path& path,
                                     const OpenOptions& from, const SaveOptions& to);

}  // namespace cairn::bedrock
