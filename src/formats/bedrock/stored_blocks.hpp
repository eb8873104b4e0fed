#pragma once

// Reads the forms in which Bedrock has stored a block. Each gives a state in Bedrock's own names, in lower case, with
// numbers and flags as digits, and no namespace on the game's own keys.

#include "blocks/block_state.hpp"
#include "nbt/nbt.hpp"

namespace cairn::bedrock {

/// Reads a palette entry: a name with `states`, or with a data value in `val` before 1.13.
Result<BlockState> stored_block(const minecraft::Nbt& entry);

/// Turns a data value into the states that 1.13 made of its bits.
BlockState block_with_data(std::string_view name, std::int64_t data);

/// The same for the numeric ids from before 1.2.13.
BlockState block_of_id(std::uint8_t id, std::int64_t data);

/// Makes `text` a valid part of a block state or of a resource name.
std::string identifier(std::string_view text);

}  // namespace cairn::bedrock
