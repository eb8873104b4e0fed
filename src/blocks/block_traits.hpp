#pragma once

// What Cairn knows of a block without a resource pack. The rules match names and properties, so they also work for
// modded blocks.

#include <array>
#include <cstdint>
#include <vector>

#include "blocks/block_state.hpp"
#include "cairn/material.hpp"

namespace cairn {

/// A box in sixteenths of a cell. Only a piston's arm goes outside the range 0 to 16.
struct BlockBox {
  std::array<int, 3> min{0, 0, 0};
  std::array<int, 3> max{16, 16, 16};

  friend bool operator==(const BlockBox&, const BlockBox&) = default;
};
using BlockBoxes = std::vector<BlockBox>;

enum class Fluid : std::uint8_t { none, water, lava };

/// Which of its biome's colours a block is multiplied by.
enum class Tint : std::uint8_t { none, grass, foliage, water };

/// A block's own rule for hiding its faces.
enum class FaceFamily : std::uint8_t { never, same_block, bars, leaves, liquid, mangrove_roots };

struct BlockTraits {
  BlockBoxes boxes;      ///< Its visible boxes, which may overlap. A crossed plant or an invisible block has none.
  int cross_height = 0;  ///< Above 0 for a plant of two upright planes that cross: its height in sixteenths.
  BlockBoxes occlusion;  ///< The shape that hides its neighbours' faces.
  FaceFamily family = FaceFamily::never;

  Fluid fluid = Fluid::none;  ///< The fluid that it is, if its family is `liquid`, or else that it holds.
  int fluid_level = 0;        ///< 0 for a source, 1 to 7 as it thins out, and from 8 for falling.

  Color color;  ///< Before the tint.
  Tint tint = Tint::none;
  Form form = Form::cube;
  float opacity = 1;
  float emission = 0;
};

BlockTraits traits_of(const BlockState& state);

/// A biome's colours. The defaults are those of the plains.
struct BiomeTints {
  Color grass{0x91, 0xBD, 0x59};
  Color foliage{0x77, 0xAB, 0x2F};
  Color water{0x3F, 0x76, 0xE4};

  /// Returns white for `Tint::none`.
  Color of(Tint tint) const;

  friend bool operator==(const BiomeTints&, const BiomeTints&) = default;
};

/// Multiplies sRGB values without linearising them, as the game does.
Color tinted(Color color, Color tint);

/// The tint that a block's material records: its own, or else that of the water that it holds.
Tint recorded_tint(const BlockTraits& traits);

/// `traits` are those of `state`.
Material material_of(const BlockState& state, const BlockTraits& traits, const BiomeTints& biome = {});

}  // namespace cairn
