#pragma once

#include "formats/minecraft/save_writer/chunk_layout.hpp"
#include "formats/minecraft/save_writer/world_edits.hpp"
#include "nbt/nbt_value.hpp"

namespace cairn::minecraft {

/// Returns the compound of a chunk's section, and adds an empty one in its place if there is none.
NbtValue& section_of(NbtValue& sections, int y);

/// Writes the changed biomes into `level`, which is the copy of `chunk`'s own tags. A cell or a column of the save
/// takes the biome of a changed block in it. Returns whether anything changed, and adds the names that the chunk's
/// version lacks to `missing`.
bool patch_biomes(const ChunkNbt& chunk, const ChunkEdits& edits, SectionRange range, NbtValue& level,
                  std::set<std::string>& missing);

}  // namespace cairn::minecraft
