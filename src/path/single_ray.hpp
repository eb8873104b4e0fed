#pragma once

#include "path/scalar.hpp"
#include "path/tracer.hpp"

namespace cairn::paths {

/// Finds what one ray in frame space meets.
inline Result<scalar::Surface> trace_one(Tracer& tracer, Vec3l anchor, vec3 origin, vec3 direction, float limit) {
  constexpr std::size_t kStream = 64;
  alignas(64) std::array<std::array<float, kStream>, 7> rays{
      {{origin.x}, {origin.y}, {origin.z}, {direction.x}, {direction.y}, {direction.z}, {limit}}};
  scalar::Surface surface{};
  CAIRN_TRY(tracer.trace({anchor,
                          1,
                          {rays[0].data(), rays[1].data(), rays[2].data()},
                          {rays[3].data(), rays[4].data(), rays[5].data()},
                          rays[6].data()},
                         {{&surface.normal.x, &surface.normal.y, &surface.normal.z},
                          &surface.color,
                          &surface.material,
                          &surface.within,
                          &surface.cell,
                          &surface.size}));
  surface.distance = rays[6][0];
  return surface;
}

}  // namespace cairn::paths
