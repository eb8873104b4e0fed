#pragma once

#include <memory>

#include "cairn/animation.hpp"

namespace cairn {

/// An animation in a scene.
struct Playing {
  /// Checks the arguments, and starts at the scene's time.
  static Result<Playing> of(std::shared_ptr<const Animation> animation, const Playback& playback, double seconds);

  int frame_at(double seconds) const;

  /// Returns a frame, unless that is an endless world.
  Result<Snapshot> model(int number) const;

  std::shared_ptr<const Animation> animation;
  Playback playback;
  int frame = 0;  ///< The one that is shown.
};

Result<void> check_playback(const Playback& playback);
Result<void> check_frame_number(const Animation& animation, int number);

}  // namespace cairn
