#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "cairn/material.hpp"
#include "cairn/result.hpp"

namespace cairn {

/// A weighted colour for palette quantisation.
struct Swatch {
  Color color;
  float opacity = 1;
  float emission = 0;
  double weight = 1;
};

/// Returns a palette of at most `count` swatches for `all`. It splits clusters by variance in Oklab, and refines them
/// with a few rounds of k-means (Lloyd's algorithm). Opacity and emission are two more dimensions.
Result<std::vector<Swatch>> quantize(std::span<const Swatch> all, std::size_t count);

/// For each of `all`, returns the index of the nearest swatch in `palette`, which must not be empty.
Result<std::vector<std::uint8_t>> nearest_swatches(std::span<const Swatch> all, std::span<const Swatch> palette);

}  // namespace cairn
