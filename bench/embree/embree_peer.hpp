#pragma once

#include <embree4/rtcore.h>

#include <memory>

#include "cairn/cairn.hpp"
#include "ray_list.hpp"

namespace cairn::bench {

/// Embree on one thread, with every advantage: quads merged on occupancy alone, up to 32x32; a high-quality build; its
/// widest vectors; and its choice of how to take the rays.
class EmbreePeer {
 public:
  /// How Embree is called: with single rays or packets, and with or without the hint that they are coherent.
  struct Way {
    const char* name;
    int rays;
    bool coherent;
  };
  static constexpr std::array kWays{Way{"single", 1, false}, Way{"8", 8, false}, Way{"16", 16, false},
                                    Way{"coherent 8", 8, true}, Way{"coherent 16", 16, true}};

  /// With `avx2`, Embree is limited to those instructions.
  explicit EmbreePeer(const Snapshot& world, bool avx2 = false);

  std::size_t quad_count() const { return quads_.size(); }

  /// Rebuilds the BVH, and returns the milliseconds that took. Making the quads is not counted.
  double build();

  /// Call it after `build`. The image's width must be a multiple of 16, and its height of 4.
  void cast(Way way, const Camera& camera, Size size, DepthImage& depth) const;

  /// Rays that share their direction stop at any hit, and then their distance is minus infinity.
  void cast(Way way, const RayList& rays, std::vector<float>& distances) const;

 private:
  using Quad = std::array<glm::vec3, 4>;

  std::vector<Quad> quads_;
  std::unique_ptr<RTCDeviceTy, decltype(&rtcReleaseDevice)> device_;
  std::unique_ptr<RTCSceneTy, decltype(&rtcReleaseScene)> scene_{nullptr, rtcReleaseScene};
};

}  // namespace cairn::bench
