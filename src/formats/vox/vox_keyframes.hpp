#pragma once

#include <algorithm>
#include <vector>

#include "formats/vox/axis_map.hpp"

namespace cairn {

/// The frames of a .vox file are numbered below this.
inline constexpr int kMaxVoxFrames = 1'000'000;

struct VoxKeyframe {
  int frame = 0;
  int model = 0;        ///< For a shape.
  AxisMap transform{};  ///< For a transform.
};

/// The keyframes of one node.
struct VoxTrack {
  std::vector<VoxKeyframe> keys;  ///< In order of their frames, which all differ. It is empty for a node that is still.
  bool loops = false;             ///< Whether it repeats from its first key to its last, in both directions of time.

  /// Returns the state at a frame. A model and a rotation hold until the next key. A position moves linearly, and is
  /// rounded towards zero. There must be a key.
  VoxKeyframe at(int frame) const {
    const int first = keys.front().frame;
    const int length = keys.back().frame - first + 1;
    if (loops) frame = first + ((frame - first) % length + length) % length;
    const auto next = std::ranges::upper_bound(keys, frame, {}, &VoxKeyframe::frame);
    if (next == keys.begin()) return keys.front();
    VoxKeyframe state = next[-1];
    if (next == keys.end()) return state;
    const std::int64_t done = frame - state.frame;
    const std::int64_t left = next->frame - frame;
    state.transform.offset = (state.transform.offset * left + next->transform.offset * done) / (done + left);
    return state;
  }
};

}  // namespace cairn
