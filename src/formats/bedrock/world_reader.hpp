#pragma once

#include "formats/bedrock/chunk_import.hpp"
#include "formats/minecraft/save_folder.hpp"

namespace cairn::bedrock {

/// Reads the dimension and the regions that the options choose. Errors start with a path within the world, or with
/// none.
Result<ImportedChunks> read_world(const minecraft::SaveFolder& world, const OpenOptions& options);

}  // namespace cairn::bedrock
