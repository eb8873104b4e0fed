#pragma once

// Lookups in the compact lists that the translation tables are written in.

#include <cstdint>

#include "blocks/block_state.hpp"

namespace cairn::bedrock {

/// Returns the item at `place` in a list such as "oak|spruce|birch", or `otherwise` if there is none.
constexpr std::string_view nth_word(std::string_view list, std::int64_t place, std::string_view otherwise = {}) {
  for (; place > 0 && !list.empty(); --place) take_until(list, '|');
  return place == 0 && !list.empty() ? take_until(list, '|') : otherwise;
}

/// Returns what a list such as "silver=light_gray wood=oak" gives for `word`, or else `word` itself.
constexpr std::string_view renamed(std::string_view word, std::string_view pairs) {
  while (!pairs.empty()) {
    std::string_view pair = take_until(pairs, ' ');
    if (take_until(pair, '=') == word) return pair;
  }
  return word;
}

/// The dyes in the order of wool's data values. Banners and dye items count backwards.
inline constexpr std::string_view kDyeWords =
    "white|orange|magenta|light_blue|yellow|lime|pink|gray|light_gray|cyan|purple|blue|brown|green|red|black";
inline constexpr std::string_view kWoodWords = "oak|spruce|birch|jungle|acacia|dark_oak";
inline constexpr std::string_view kFaceWords = "down|up|north|south|west|east";
inline constexpr std::string_view kSkullWords =
    "skeleton_skull|wither_skeleton_skull|zombie_head|player_head|creeper_head|dragon_head|piglin_head";

constexpr std::string_view truth_word(bool value) { return value ? "true" : "false"; }

}  // namespace cairn::bedrock
