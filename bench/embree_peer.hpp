#pragma once

#include <embree3/rtcore.h>

#include <memory>

#include "cairn/cairn.hpp"

namespace cairn::bench {

/// Embree on one thread, with every advantage: quads merged on occupancy alone, up to 32x32; a high-quality build; its
/// widest vectors; and coherent packets of 4x4 pixels.
class EmbreePeer {
 public:
  /// With `avx2`, it is held to those instructions.
  explicit EmbreePeer(const Snapshot& world, bool avx2 = false);

  std::size_t quad_count() const { return quads_.size(); }

  /// Builds the hierarchy afresh, and returns the milliseconds of that alone: making the quads is not counted.
  double build();

  /// After `build`. The picture's sides must be multiples of 4.
  void cast(const Camera& camera, Size size, DepthImage& depth) const;

 private:
  using Quad = std::array<glm::vec3, 4>;

  std::vector<Quad> quads_;
  std::unique_ptr<RTCDeviceTy, decltype(&rtcReleaseDevice)> device_;
  std::unique_ptr<RTCSceneTy, decltype(&rtcReleaseScene)> scene_{nullptr, rtcReleaseScene};
};

}  // namespace cairn::bench
