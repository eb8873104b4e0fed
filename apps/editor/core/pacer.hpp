#pragma once

#include <optional>

#include "cairn/image.hpp"
#include "core/notices.hpp"

namespace cairn::editor {

/// One call of a renderer.
struct Pass {
  Size size;  ///< Smaller than the window for a draft, which is then stretched.
  int samples = 1;
  std::optional<Area> area;  ///< Unset for a quick pass over the whole image.
};

/// Decides what to draw next, so that no frame takes long. A changing view is drawn with dynamic resolution. Once it
/// rests, it is refined progressively: redrawn from the top at full size until its data has arrived, and then with more
/// samples.
class Pacer {
 public:
  static constexpr int kSmoothSamples = 4;

  /// `in_areas` is whether the renderer saves time by drawing a part. `seconds` is the target time of a pass.
  void configure(bool in_areas, double seconds);

  void redraw(Size size);

  /// `lasting` is for a change that may also show outside the area, by its shadow.
  void redraw(Area area, bool lasting);

  std::optional<Pass> next(double now);

  /// Reports the last pass. `waiting` is whether more data is still loading for it.
  void drew(const Pass& pass, double now, double seconds, bool waiting);

  /// Returns when `next` will have a pass, if nothing changes.
  double due() const;

 private:
  enum class Stage : std::uint8_t { sharpen, smooth, rest };

  Pass quick_pass(double now);
  void sweep(Stage stage, double from);

  bool in_areas_ = true;
  double seconds_ = 0.02;
  double rays_ = 200'000;  // An estimate of how many rays fit in that time.
  Size size_;

  bool stale_ = false;
  std::optional<Area> patch_;
  bool lasting_ = false;

  Stage stage_ = Stage::rest;
  bool sweeping_ = false;  // Whether the last pass was a strip of a refinement sweep.
  bool waiting_ = false;
  int row_ = 0;
  double resume_ = 0;
};

}  // namespace cairn::editor
