#pragma once

#include <optional>

#include "cairn/render.hpp"
#include "common/options.hpp"

namespace cairn::cli {

/// The options that choose the shading and its samples, the path tracer's own, and the debug views.
class ShadingOptions {
 public:
  void declare(Options& options);

  Shading shading() const { return shading_; }

  /// Fails if an option does not suit the shading.
  Result<void> check() const;

  /// Changes the parts of `settings` that the options give.
  void apply(RenderOptions& settings) const;

 private:
  Shading shading_ = Shading::lit;
  DebugView debug_ = DebugView::none;
  std::optional<int> samples_;
  std::optional<int> bounces_;
  std::optional<std::uint32_t> seed_;
  std::optional<double> seconds_;
  std::optional<double> aperture_;
  std::optional<double> focus_;
  std::optional<double> bloom_;
  bool no_denoise_ = false;
  bool no_lamp_sampling_ = false;
};

}  // namespace cairn::cli
