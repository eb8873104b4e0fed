#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "cairn/material.hpp"
#include "cairn/result.hpp"

namespace cairn {

/// What a palette has to stand for: a material without its names.
struct Swatch {
  Color color;
  float opacity = 1;
  float emission = 0;
  double weight = 1;
};

/// At most `count` swatches that stand for `all`, with the least error in Oklab that splitting and then a few rounds of
/// k-means find. Opacity and emission count as distances too.
Result<std::vector<Swatch>> quantize(std::span<const Swatch> all, std::size_t count);

/// For each of `all`, the place of the nearest in `palette`, which must not be empty.
Result<std::vector<std::uint8_t>> nearest_swatches(std::span<const Swatch> all, std::span<const Swatch> palette);

}  // namespace cairn
