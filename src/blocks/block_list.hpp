#pragma once

// The game's own blocks: their properties, their defaults, and what they used to be called.

#include <optional>

#include "blocks/block_state.hpp"

namespace cairn {

/// For a state whose version of the game is not known.
inline constexpr int kUnknownDataVersion = 0;

/// The data version of the Flattening, which gave each variant of a block a name in place of a numeric id.
inline constexpr int kFirstFlatVersion = 1451;

/// The newest release that Cairn knows. Cairn's block states use its names.
inline constexpr int kNewestDataVersion = 5023;
inline constexpr std::string_view kNewestRelease = "26.3";

/// Whether a version is from the Flattening up to the snapshot that gave the name "stone_slab" to a new block.
constexpr bool has_first_names(int data_version) { return data_version >= kFirstFlatVersion && data_version < 1802; }

/// Gives a state that was stored under `data_version` its current name, and the defaults of the properties that it
/// lacks. A block newer than the list copies a similar one, as elm stairs would copy oak stairs. Modded blocks are
/// unchanged.
void modernize(BlockState& state, int data_version = kUnknownDataVersion);

/// Returns the state that earlier versions of the game used for a current one, if it was different.
std::optional<BlockState> former_state(const BlockState& state);

bool is_listed(const BlockState& state);

/// Returns the values of one property, as in "bottom|top|double", or nothing if the block lacks it. A block that is not
/// listed, modded or not, uses those of a listed block with the same suffix.
std::string_view likely_values(const BlockState& state, std::string_view key);

/// Whether `value` is one of such a list.
bool is_among(std::string_view value, std::string_view values);

/// Fails if the block is listed, and has no such property or value.
Result<void> check_properties(const BlockState& state);

/// Converts a block from before 1.13, as far as its id and data value alone allow. An id that the game never used gets
/// a name such as "legacy:id_3000[data=2]".
BlockState state_of_numeric_id(int id, int data);

}  // namespace cairn
