#pragma once

#include <span>
#include <vector>

#include "view/frame_plan.hpp"

namespace cairn::gpu {

/// Bounds the space that affects an image: the view frustum, extended toward the sun and the lights to include shadow
/// casters.
class CullVolume {
 public:
  enum class Overlap : std::uint8_t { none, part, all };

  /// The default volume contains everything.
  CullVolume() = default;
  CullVolume(const FramePlan& plan, bool shadows, std::span<const Light> lights = {});

  Overlap overlap(const Extent& extent) const;
  Vec3d eye() const { return eye_; }

  friend bool operator==(const CullVolume&, const CullVolume&) = default;

 private:
  /// A point is inside the plane where `dot(point - eye, inward) + offset` is positive.
  struct Side {
    Vec3d inward;
    double offset;
    double toward_shadow;  ///< How far a shadow moves inward for each unit of its length.

    friend bool operator==(const Side&, const Side&) = default;
  };

  Vec3d eye_{};
  std::vector<Side> sides_;
  double floor_ = 0;  // No shadow falls below this height.
  double span_ = 0;   // No shadow is longer than this.
  double sun_height_ = 0;
};

}  // namespace cairn::gpu
