#pragma once

// Chooses blocks for plain colours.

#include <array>
#include <vector>

#include "blocks/block_state.hpp"
#include "cairn/minecraft.hpp"

namespace cairn::minecraft {

/// Converts sRGB to Oklab (Ottosson, 2020), in which distance follows perceived difference.
Vec3d oklab_of(Color color);

/// The colour of a block in the plains.
Color block_color(const BlockState& state);

/// The names of the built-in sets, the default first.
std::vector<std::string> built_in_block_sets();

/// Returns the blocks that the options choose and the target has, under today's names. Fails if there are none, or if a
/// name is unknown.
Result<std::vector<BlockState>> chosen_blocks(const MinecraftWriteOptions& options, int target);

/// Finds the blocks of a set that look most like a colour. A translucent colour gets translucent blocks and an opaque
/// one opaque blocks, if the set has any. It is thread-safe.
class ColorMatcher {
 public:
  static constexpr int kPatternSize = 16;

  /// Indices into `blocks`, from the darkest to the lightest.
  using Pattern = std::array<std::uint16_t, kPatternSize>;

  /// There must be from 1 to 65,535 blocks.
  explicit ColorMatcher(std::vector<BlockState> blocks);

  std::span<const BlockState> blocks() const { return blocks_; }

  /// Returns an index into `blocks`.
  std::uint16_t nearest(Color color, bool is_opaque) const;

  /// Returns blocks whose mean in linear light is near the colour, by Knoll's pattern dithering.
  Pattern pattern(Color color, bool is_opaque) const;

  /// Returns which entry of a pattern a cell takes. This is a Bayer matrix in three dimensions: each square of 4 x 4
  /// cells, along any two axes, has each entry once.
  static constexpr int threshold(Vec3i cell) {
    const auto level = [&](int bit) { return (cell.x >> bit & 1) * 2 ^ (cell.y >> bit & 1) * 3 ^ (cell.z >> bit & 1); };
    return 4 * level(0) + level(1);
  }

 private:
  struct Choice {
    double lightness() const { return oklab.x; }

    std::uint16_t index;
    Vec3d linear;
    Vec3d oklab;
  };

  const Choice& nearest_to(Vec3d linear, bool is_opaque) const;

  std::vector<BlockState> blocks_;
  // Both are sorted by lightness.
  std::vector<Choice> opaque_;
  std::vector<Choice> translucent_;
};

}  // namespace cairn::minecraft
