#pragma once

#include <vector>

#include "view/frame_plan.hpp"

namespace cairn::gpu {

/// The space that matters to a picture: what it shows, and what can cast a shadow there.
class CullVolume {
 public:
  enum class Overlap : std::uint8_t { none, part, all };

  /// Everywhere.
  CullVolume() = default;
  CullVolume(const FramePlan& plan, bool shadows);

  Overlap overlap(const Extent& extent) const;
  Vec3d eye() const { return eye_; }

  friend bool operator==(const CullVolume&, const CullVolume&) = default;

 private:
  /// Inside is where `dot(point - eye, inward) + offset` is positive.
  struct Side {
    Vec3d inward;
    double offset;
    double toward_shadow;  ///< How far a shadow comes inward for each unit that it goes.

    friend bool operator==(const Side&, const Side&) = default;
  };

  Vec3d eye_{};
  std::vector<Side> sides_;
  double floor_ = 0;  // No shadow falls below it,
  double span_ = 0;   // or goes farther than this.
  double sun_height_ = 0;
};

}  // namespace cairn::gpu
