#pragma once

#include "path/film.hpp"

namespace cairn::paths {

/// The glow around what is brighter than white. Its width follows the image's size.
class Bloom {
 public:
  /// `gain` is the exposure, as a factor. The glow is after that.
  Bloom(const Film& film, float gain, float amount);

  vec3 at(int x, int y) const;

 private:
  Raster<vec3> glow_;  ///< At half the size, or empty.
};

}  // namespace cairn::paths
