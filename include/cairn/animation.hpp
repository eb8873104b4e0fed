#pragma once

#include <memory>
#include <vector>

#include "cairn/world.hpp"

namespace cairn {

/// A series of models. `open_animation` reads one from a file, and `flipbook` makes one from snapshots. Any number of
/// objects and scenes may share one, so it must be thread-safe.
class Animation {
 public:
  virtual ~Animation() = default;

  /// At least 1.
  virtual int frame_count() const = 0;

  /// Returns a box that holds every frame's voxels.
  virtual Box bounds() const = 0;

  /// Frames are numbered from 0. It may have to make the frame.
  virtual Result<Snapshot> frame(int number) const = 0;
};

Result<std::shared_ptr<const Animation>> flipbook(std::vector<Snapshot> frames);

/// How an animation follows its scene's time. After t seconds, it shows frame `start + fps * t`, rounded down.
struct Playback {
  double fps = 10;   ///< From 0, which holds one frame, to 10,000.
  double start = 0;  ///< In frames. It may be negative.
  bool loop = true;  ///< Otherwise it holds its first frame before the start, and its last after the end.
};

/// Sums up a scene's animations that move. Both numbers are 0 if there are none.
struct Timeline {
  double seconds = 0;  ///< The time that the longest takes to play once.
  double fps = 0;      ///< The highest frame rate.
};

}  // namespace cairn
