#pragma once

#include "harness.hpp"

namespace cairn::bench {

struct RayScene {
  std::string name;
  std::string kind;  ///< The chart's label. Scenes of one kind share a bar.
  Snapshot world;    ///< Each visible voxel of the file as an opaque cube, which is all that the peer has.
  std::vector<View> views;
};

inline constexpr const char* kAceOfSpades = "Ace of Spades maps";

void for_each_ray_scene(const std::function<void(const RayScene&)>& visit);

}  // namespace cairn::bench
