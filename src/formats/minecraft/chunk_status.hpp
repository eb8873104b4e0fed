#pragma once

// Distinguishes a chunk that somebody has built from one that the game has only begun to generate. Its status is not
// enough: upgrades and map editors leave built chunks at early statuses, so that the game finishes them on loading.

#include "formats/minecraft/chunk_record.hpp"

namespace cairn::minecraft {

enum class ChunkStage : std::uint8_t {
  begun,        ///< It has no terrain yet, or only a rough one.
  undecorated,  ///< It has its terrain, and awaits its trees and ores or those of its neighbours.
  painted,      ///< A map editor made it, and left the trees and ores to the game.
  finished,
};

ChunkStage stage_of(const ChunkNbt& chunk);

/// Whether any section has a block other than air, by its palette.
bool has_blocks(const ChunkNbt& chunk);
bool section_has_blocks(const Nbt& section);

}  // namespace cairn::minecraft
