#pragma once

#include <array>

namespace cairn::bench {

/// Has the layout of Embree's `RTCRayHit`, `RTCRayHit8` or `RTCRayHit16`, with arrays that loops can index.
template <int N>
struct alignas(N == 1 ? 16 : 4 * N) Packet {
  using Lanes = std::array<float, N>;
  using Ids = std::array<unsigned, N>;
  std::array<Lanes, 3> origin;
  Lanes near;
  std::array<Lanes, 3> direction;
  Lanes time;
  Lanes far;
  Ids mask;
  std::array<Ids, 2> id_and_flags;
  std::array<Lanes, 5> normal_u_v;
  Ids primitive;
  Ids geometry;
#ifdef CAIRN_EMBREE4
  std::array<Ids, 2> instance;
#else
  Ids instance;
#endif
};

}  // namespace cairn::bench
