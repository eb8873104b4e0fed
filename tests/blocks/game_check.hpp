#pragma once

#include "blocks/block_table.hpp"

namespace cairn {

/// Returns the pairs of state ids that the Horizon project tested in the real game, in its order. `neighbors` lists
/// four further ids for each state.
std::vector<std::array<std::uint32_t, 2>> game_check_pairs(const BlockTable& table,
                                                           const std::filesystem::path& neighbors);

}  // namespace cairn
