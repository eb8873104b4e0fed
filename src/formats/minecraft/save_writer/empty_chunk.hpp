#pragma once

// The tags of a chunk besides its blocks.

#include "formats/minecraft/chunk_record.hpp"
#include "nbt/nbt_value.hpp"

namespace cairn::minecraft {

/// Returns a finished chunk of air in the plains.
NbtValue empty_chunk(ChunkPos place, bool is_overworld, int data_version);

/// Makes the game work out a chunk's light and height maps when it next loads it. An unfinished chunk is also marked as
/// finished, so that the game does not generate terrain over its blocks.
void mark_for_relighting(NbtValue& level, int data_version, bool is_unfinished);

/// Adds to a compound's `Entities` those that it does not have yet, and returns whether there were any.
bool append_entities(NbtValue& owner, std::vector<NbtValue> entities);

}  // namespace cairn::minecraft
