#pragma once

#include <optional>

#include "blocks/block_traits.hpp"

namespace cairn {

struct BlockColor {
  Color color;  ///< The colour from above, before the tint.
  Tint tint = Tint::none;
};

constexpr Color hex_color(std::uint32_t rgb) {
  return {static_cast<std::uint8_t>(rgb >> 16), static_cast<std::uint8_t>(rgb >> 8), static_cast<std::uint8_t>(rgb)};
}

/// Guesses a block's colour from the dye, wood or material in its name. Returns nothing if the name has none.
std::optional<BlockColor> color_of(const BlockState& state);

}  // namespace cairn
