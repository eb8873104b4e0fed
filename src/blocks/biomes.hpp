#pragma once

// The colours of biomes, and where they come from in the game's two colour maps.

#include <optional>
#include <span>

#include "blocks/block_traits.hpp"

namespace cairn {

/// The coordinates that choose a biome's grass and foliage colours from the colour maps.
struct Climate {
  float temperature = 0.5f;
  float downfall = 0.5f;

  /// The column and the row of a colour map of 256 x 256 pixels.
  std::array<int, 2> map_pixel() const;
};

/// Biomes that have the same colours.
struct BiomeRule {
  std::string_view names;
  std::string_view ids;  ///< Their numeric ids in worlds before 1.18.
  std::uint32_t grass = 0;
  std::uint32_t foliage = 0;
  std::optional<Climate> climate;  ///< None if the colours are fixed, whatever the colour maps say.
  std::uint32_t water = 0x3F76E4;

  BiomeTints tints() const;
};

/// Returns the rules for the game's own biomes, the plains first. The first rule that matches a name decides. The rules
/// match words in the name, so they also work for modded biomes.
std::span<const BiomeRule> biome_rules();

/// The grass and foliage colours of a climate without a pack's colour maps.
BiomeTints tints_of(Climate climate);

/// Applies the dark forest's modifier to a grass colour.
Color dark_forest_grass(Color grass);

/// The inputs that give a tint from a colour map.
struct MappedTint {
  Climate climate;
  bool is_dark_forest = false;
};

/// Recovers the climate behind a tint, because a material records only its tint, and a pack's colour map needs the
/// climate. Returns nothing for a colour that no climate gives, which a biome must have set itself.
std::optional<MappedTint> source_of_tint(Tint kind, Color tint);

}  // namespace cairn
