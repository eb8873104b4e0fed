#pragma once

// The game's words for the six directions.

#include <array>
#include <cstddef>
#include <optional>
#include <string_view>

#include "cairn/geometry.hpp"

namespace cairn {

/// In the order of `Face`.
inline constexpr std::array<std::string_view, 6> kDirectionWords{"west", "east", "down", "up", "north", "south"};

constexpr std::string_view direction_word(Face face) { return kDirectionWords[static_cast<std::size_t>(face)]; }

/// Returns the face that `word` names, if it names any.
constexpr std::optional<Face> face_of_word(std::string_view word) {
  for (std::size_t face = 0; face < kDirectionWords.size(); ++face) {
    if (kDirectionWords[face] == word) return static_cast<Face>(face);
  }
  return std::nullopt;
}

}  // namespace cairn
