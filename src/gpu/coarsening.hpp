#pragma once

#include <algorithm>
#include <cmath>

#include "cairn/render.hpp"

namespace cairn::gpu {

/// Tracks how much coarser than requested frames must be to fit the memory. It persists between frames, and falls again
/// when the view needs less.
class Coarsening {
 public:
  double factor() const { return factor_; }

  RenderOptions applied(RenderOptions options, int tier_count) const {
    if (factor_ == 1) return options;
    options.lod_pixels = std::max(options.lod_pixels, kFinestPixels) * factor_;
    if (options.tier)
      options.tier = std::min(*options.tier + std::ilogb(factor_), std::max(tier_count - 1, *options.tier));
    return options;
  }

  /// Raises the factor by the square root of `shortfall`, because a surface's cell count falls with the square of their
  /// size. Returns false once the frame can get no coarser.
  bool raise(double shortfall) {
    factor_ *= std::clamp(std::sqrt(shortfall), 1.0, 4.0) * 1.08;
    fitted_words_ = 0;
    return factor_ < 0x1p32;
  }

  void fitted(std::uint64_t words, bool complete) {
    if (!complete) return;
    fitted_words_ = std::max(fitted_words_, words);
    if (4 * words < 3 * fitted_words_) factor_ = std::max(factor_ / 1.05, 1.0);
  }

 private:
  static constexpr double kFinestPixels = 0.25;

  double factor_ = 1;
  std::uint64_t fitted_words_ = 0;
};

}  // namespace cairn::gpu
