#pragma once

// The game's own blocks: their properties, their defaults, and what they used to be called.

#include <optional>

#include "blocks/block_state.hpp"

namespace cairn {

/// For a state whose version of the game is not known.
inline constexpr int kUnknownDataVersion = 0;

/// The first snapshot that gave each variant of a block a name of its own, in place of a numeric id.
inline constexpr int kFirstFlatVersion = 1451;

/// The newest release that Cairn knows, whose names its states have.
inline constexpr int kNewestDataVersion = 5023;
inline constexpr std::string_view kNewestRelease = "26.3";

/// Whether a version is from the first snapshot with names up to the one that gave "stone_slab" to a new block.
constexpr bool has_first_names(int data_version) { return data_version >= kFirstFlatVersion && data_version < 1802; }

/// Gives a state that was stored under `data_version` today's name, and the defaults of the properties that it lacks.
/// A block newer than the list takes after its kind, as elm stairs would after oak stairs. Modded blocks stay as they
/// are.
void modernize(BlockState& state, int data_version = kUnknownDataVersion);

/// What earlier versions of the game called a state of today, if that was something else.
std::optional<BlockState> former_state(const BlockState& state);

bool is_listed(const BlockState& state);

/// The values of one property, as in "bottom|top|double", or nothing if the block lacks it. A block that is not listed,
/// modded or not, takes after a listed one whose name ends as its name does.
std::string_view likely_values(const BlockState& state, std::string_view key);

/// Whether `value` is one of such a list.
bool is_among(std::string_view value, std::string_view values);

/// Fails if the block is listed, and has no such property or value.
Result<void> check_properties(const BlockState& state);

/// The block of a world before 1.13, as far as its id and data value alone tell. An id that the game never used is
/// named as in "legacy:id_3000[data=2]".
BlockState state_of_numeric_id(int id, int data);

}  // namespace cairn
