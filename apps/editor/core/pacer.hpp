#pragma once

#include <optional>

#include "cairn/image.hpp"
#include "core/notices.hpp"

namespace cairn::editor {

/// One call of a renderer.
struct Pass {
  Size size;  ///< Less than the window's for a rough picture, which is then stretched.
  int samples = 1;
  std::optional<Area> area;  ///< None for a whole picture, made quickly.
};

/// Decides what to draw next, so that no frame takes long. A picture that changes is drawn as well as there is time
/// for. Once it rests, it is swept from the top at full size until its data has arrived, then smoothed, and then left.
class Pacer {
 public:
  static constexpr int kSmoothSamples = 4;

  /// `in_areas` is whether the renderer saves time by drawing a part. `seconds` is what a pass should take.
  void suit(bool in_areas, double seconds);

  void redraw(Size size);

  /// `lasting` is for a change that may also show outside the area, by its shadow.
  void redraw(Area area, bool lasting);

  std::optional<Pass> next(double now);

  /// For the last pass. `waiting` is whether more data is on its way for it.
  void drew(const Pass& pass, double now, double seconds, bool waiting);

  /// When `next` has a pass, if nothing changes.
  double due() const;

 private:
  enum class Stage : std::uint8_t { sharpen, smooth, rest };

  Pass quick_pass(double now);
  void sweep(Stage stage, double from);

  bool in_areas_ = true;
  double seconds_ = 0.02;
  double rays_ = 200'000;  // That fit in that time.
  Size size_;

  bool stale_ = false;
  std::optional<Area> patch_;
  bool lasting_ = false;

  Stage stage_ = Stage::rest;
  bool sweeping_ = false;  // Whether the last pass was of a sweep.
  bool waiting_ = false;
  int row_ = 0;
  double resume_ = 0;
};

}  // namespace cairn::editor
