#pragma once

#include <vector>

#include "cairn/render.hpp"

namespace cairn {

/// Holds a frame as its tiles are drawn, and applies the far filter of view/frame_plan.hpp to it.
struct FarFilter {
  /// Makes room for an image. Vectors may read a little past its end.
  void resize(Size image);

  /// Writes the pixels of `area`, which must lie within `image`. They and their neighbours must have been drawn.
  Result<void> apply(Area area, Image& image) const;

  Size size;
  std::vector<Pixel> pixels;
  std::vector<std::uint8_t> tiers;  ///< The tier that each pixel shows, or 0 for none.
};

}  // namespace cairn
