#pragma once

#include "cairn/io.hpp"
#include "formats/minecraft/level_file.hpp"
#include "formats/minecraft/palette.hpp"
#include "formats/minecraft/save_folder.hpp"

namespace cairn::minecraft {

/// Reads the biomes of a save's data packs and, if it `has_numeric_ids`, the ids that Forge has recorded in its
/// level.dat. `home` is the folder of both. A file that cannot be read only gives a warning, as no block is lost.
Registries read_registries(const SaveFolder& home, const Result<LevelFile>& file, bool has_numeric_ids,
                           const OpenOptions& options);

}  // namespace cairn::minecraft
