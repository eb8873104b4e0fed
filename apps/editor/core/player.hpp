#pragma once

#include <algorithm>
#include <cmath>
#include <memory>
#include <optional>
#include <utility>

#include "cairn/scene.hpp"
#include "core/notices.hpp"

namespace cairn::editor {

/// Steps through the frames of an animated model or scene. Times are in seconds.
class Player {
 public:
  /// `scene` may be null, or have no animation.
  void load(std::shared_ptr<const Scene> scene) {
    timeline_ = scene != nullptr ? scene->timeline() : Timeline{};
    scene_ = timeline_.fps > 0 ? std::move(scene) : nullptr;
    if (scene_ == nullptr) stop();
  }

  /// Null if there is nothing to play.
  const std::shared_ptr<const Scene>& scene() const { return scene_; }

  int frame_count() const {
    return static_cast<int>(std::clamp(std::round(timeline_.seconds * timeline_.fps), 1.0, 1e9));
  }

  /// Unset while the view shows the world as it is edited.
  const std::optional<int>& frame() const { return frame_; }

  /// Returns the middle of the frame's time, which no rounding takes into another frame.
  std::optional<double> time() const { return frame_ ? std::optional((*frame_ + 0.5) / timeline_.fps) : std::nullopt; }
  bool is_playing() const { return next_ != kNever; }

  void toggle() {
    if (scene_ == nullptr) return;
    frame_ = frame_.value_or(0);
    next_ = is_playing() ? kNever : now_ + 1 / timeline_.fps;
  }

  /// Pauses at a frame.
  void seek(int frame) {
    if (scene_ != nullptr) frame_ = std::clamp(frame, 0, frame_count() - 1);
    next_ = kNever;
  }

  /// Returns whether a frame was shown.
  bool stop() {
    next_ = kNever;
    return std::exchange(frame_, std::nullopt).has_value();
  }

  /// Skips frames if it must, to keep time. Returns whether the frame changed.
  bool update(double now) {
    now_ = now;
    if (now < next_ || !frame_) return false;
    const double passed = 1 + std::floor((now - next_) * timeline_.fps);
    frame_ = static_cast<int>(std::fmod(*frame_ + passed, frame_count()));
    next_ += passed / timeline_.fps;
    return true;
  }

  double due() const { return next_; }

 private:
  std::shared_ptr<const Scene> scene_;
  Timeline timeline_;
  std::optional<int> frame_;
  double now_ = 0;
  double next_ = kNever;
};

}  // namespace cairn::editor
