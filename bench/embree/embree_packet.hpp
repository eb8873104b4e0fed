#pragma once

#include <embree4/rtcore.h>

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
  std::array<Ids, 2> instance;
};
static_assert(sizeof(Packet<1>) == sizeof(RTCRayHit) && sizeof(Packet<16>) == sizeof(RTCRayHit16));

/// Casts the rays of a packet whose `far` is above 0.
template <int N>
[[gnu::always_inline]] inline void cast_packet(RTCScene scene, bool any_hit, RTCRayQueryFlags flags,
                                               Packet<N>& packet) {
  alignas(64) std::array<int, N> valid;
  for (int i = 0; i < N; ++i) valid[i] = packet.far[i] > 0 ? -1 : 0;
  void* rays = &packet;
  if (any_hit) {
    RTCOccludedArguments arguments;
    rtcInitOccludedArguments(&arguments);
    arguments.flags = flags;
    if constexpr (N == 1) rtcOccluded1(scene, static_cast<RTCRay*>(rays), &arguments);
    if constexpr (N == 8) rtcOccluded8(valid.data(), scene, static_cast<RTCRay8*>(rays), &arguments);
    if constexpr (N == 16) rtcOccluded16(valid.data(), scene, static_cast<RTCRay16*>(rays), &arguments);
    return;
  }
  RTCIntersectArguments arguments;
  rtcInitIntersectArguments(&arguments);
  arguments.flags = flags;
  if constexpr (N == 1) rtcIntersect1(scene, static_cast<RTCRayHit*>(rays), &arguments);
  if constexpr (N == 8) rtcIntersect8(valid.data(), scene, static_cast<RTCRayHit8*>(rays), &arguments);
  if constexpr (N == 16) rtcIntersect16(valid.data(), scene, static_cast<RTCRayHit16*>(rays), &arguments);
}

}  // namespace cairn::bench
