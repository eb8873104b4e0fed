#pragma once

#include <array>
#include <vector>

namespace cairn::paths {

/// One layer of a part of the film, as planes of floats. The part has a border, which the filter reads.
struct DenoiseTile {
  static constexpr int kRounds = 4;
  static constexpr int kBorder = 2 << kRounds;
  static constexpr float kNoSamples = 1e-3f;  ///< For a pixel that has the layer, but none of its light.

  /// The planes that a round of the filter changes.
  struct Signal {
    std::array<std::vector<float>, 3> irradiance;
    std::vector<float> variance;  ///< Of the mean of its channels.
  };

  int width = 0;  ///< These include the border.
  int height = 0;
  Signal signal;
  std::vector<float> samples;  ///< How many the layer has. It is 0 outside the image.
  std::vector<float> weight;   ///< What those are worth to other pixels.
  std::vector<float> plane;
  std::array<std::vector<float>, 3> normal;
  std::array<std::vector<float>, 3> color;  ///< The square root of the albedo.
  std::vector<float> sharpness;             ///< One over the width of a pixel at the surface.
};

/// Filters `tile.signal`, whose variance is at first that of one sample. Only the part within the border is right then.
void filter_tile(DenoiseTile& tile, DenoiseTile::Signal& spare);

}  // namespace cairn::paths
