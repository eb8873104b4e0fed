#include "embree_peer.hpp"

#include <xmmintrin.h>

#include <cstring>
#include <numeric>
#include <variant>

#include "cube_quads.hpp"
#include "embree_packet.hpp"
#include "harness.hpp"
#include "view/ray_generator.hpp"
#include "world/world_state.hpp"

namespace cairn::bench {
namespace {

/// An image's rays, which are generated as they are cast.
struct ViewJob {
  static constexpr bool kAnyHit = false;

  std::size_t size() const { return tiles_of(ray_generator.size) * kTileRays; }
  glm::ivec2 pixel(std::size_t ray) const { return pixel_of(ray_generator.size, ray); }
  bool skips(std::size_t ray, int /*count*/) const { return pixel(ray).y >= ray_generator.size.height; }

  template <int N>
  [[gnu::always_inline]] void fill(std::size_t first, Packet<N>& packet) const {
    const glm::ivec2 corner = pixel(first);
    const glm::vec2 start = ray_generator.offset(corner.x, corner.y, {0.5f, 0.5f});
    for (int axis = 0; axis < 3; ++axis) {
      packet.origin[axis].fill(eye[axis]);
#pragma GCC unroll 1
      for (int i = 0; i < N; ++i) {
        packet.direction[axis][i] = (ray_generator.forward[axis] + (start.y + kRayY[i]) * ray_generator.down[axis]) +
                                    (start.x + kRayX[i]) * ray_generator.right[axis];
      }
    }
    packet.far.fill(kInfinity);
  }

  template <int N>
  [[gnu::always_inline]] void take(std::size_t first, const Packet<N>& packet) const {
    const glm::ivec2 corner = pixel(first);
    for (std::ptrdiff_t i = 0; i < N; i += 4) {
      std::copy_n(&packet.far[i], std::min(N, 4), &depth[(corner.y + i / 4) * ray_generator.size.width + corner.x]);
    }
  }

  RayGenerator ray_generator;
  glm::vec3 eye;
  float* depth;
};

template <bool kAny>
struct ListJob {
  static constexpr bool kAnyHit = kAny;

  std::size_t size() const { return rays->reach.size(); }
  bool skips(std::size_t ray, int count) const {
    return (rays->wanted[ray / 64] >> ray % 64 & ~std::uint64_t{0} >> (64 - count)) == 0;
  }

  template <int N>
  [[gnu::always_inline]] void fill(std::size_t first, Packet<N>& packet) const {
    for (int axis = 0; axis < 3; ++axis) {
      std::copy_n(&rays->origins[axis][first], N, packet.origin[axis].begin());
      if (kAny) packet.direction[axis].fill(rays->shared_direction[axis]);
      if (!kAny) std::copy_n(&rays->directions[axis][first], N, packet.direction[axis].begin());
    }
    std::copy_n(&rays->reach[first], N, packet.far.begin());
  }

  template <int N>
  [[gnu::always_inline]] void take(std::size_t first, const Packet<N>& packet) const {
    std::ranges::copy(packet.far, &distances[first]);
  }

  const RayList* rays;
  float* distances;
};

template <int N, typename Job>
[[gnu::always_inline]] inline void run(RTCScene scene, RTCRayQueryFlags flags, const Job& job) {
  Packet<N> packet{};
  packet.mask.fill(~0u);
  for (std::size_t first = 0, end = job.size(); first < end; first += N) {
    if (job.skips(first, N)) continue;
    job.fill(first, packet);
    packet.geometry.fill(RTC_INVALID_GEOMETRY_ID);
    cast_packet(scene, Job::kAnyHit, flags, packet);
    job.take(first, packet);
  }
}

using AnyJob = std::variant<ViewJob, ListJob<true>, ListJob<false>>;

/// This is compiled for the widest vectors, so that generating rays costs the peer almost nothing.
__attribute__((target_clones("avx512f", "avx2", "default"))) void run_any(RTCScene scene, EmbreePeer::Way way,
                                                                          const AnyJob& any) {
  // Embree's manual asks for denormals to be flushed.
  constexpr unsigned kFlushDenormals = 0x8040;
  const unsigned mode = _mm_getcsr();
  _mm_setcsr(mode | kFlushDenormals);
  const RTCRayQueryFlags flags = way.coherent ? RTC_RAY_QUERY_FLAG_COHERENT : RTC_RAY_QUERY_FLAG_INCOHERENT;
  const auto each = [&](const auto* job) __attribute__((always_inline)) {
    if (job == nullptr) return;
    if (way.rays == 1) run<1>(scene, flags, *job);
    if (way.rays == 8) run<8>(scene, flags, *job);
    if (way.rays == 16) run<16>(scene, flags, *job);
  };
  each(std::get_if<0>(&any));
  each(std::get_if<1>(&any));
  each(std::get_if<2>(&any));
  _mm_setcsr(mode);
}

}  // namespace

EmbreePeer::EmbreePeer(const Snapshot& world, bool avx2)
    : quads_(cube_quads(Internals::state(world).tiers[0])),
      device_(rtcNewDevice(avx2 ? "threads=1,max_isa=avx2" : "threads=1,frequency_level=simd512"), rtcReleaseDevice) {
  if (device_ == nullptr) throw std::runtime_error("Embree did not start");
}

double EmbreePeer::build() {
  scene_.reset(rtcNewScene(device_.get()));
  rtcSetSceneBuildQuality(scene_.get(), RTC_BUILD_QUALITY_HIGH);
  RTCGeometry mesh = rtcNewGeometry(device_.get(), RTC_GEOMETRY_TYPE_QUAD);
  rtcSetGeometryBuildQuality(mesh, RTC_BUILD_QUALITY_HIGH);
  const std::size_t corners = 4 * quads_.size();
  std::memcpy(rtcSetNewGeometryBuffer(mesh, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, sizeof(glm::vec3), corners),
              quads_.data(), corners * sizeof(glm::vec3));
  auto* indices = static_cast<std::uint32_t*>(
      rtcSetNewGeometryBuffer(mesh, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT4, 16, quads_.size()));
  std::iota(indices, indices + corners, 0);
  rtcCommitGeometry(mesh);
  rtcAttachGeometry(scene_.get(), mesh);
  rtcReleaseGeometry(mesh);
  return time_of([&] { rtcCommitScene(scene_.get()); });
}

void EmbreePeer::cast(Way way, const Camera& camera, Size size, DepthImage& depth) const {
  depth.size = size;
  depth.pixels.resize(static_cast<std::size_t>(size.width) * size.height);
  run_any(scene_.get(), way, ViewJob{RayGenerator(camera, size, {}), camera.eye, depth.pixels.data()});
}

void EmbreePeer::cast(Way way, const RayList& rays, std::vector<float>& distances) const {
  distances.resize(rays.reach.size());
  if (rays.directions[0].empty()) {
    run_any(scene_.get(), way, ListJob<true>{&rays, distances.data()});
  } else {
    run_any(scene_.get(), way, ListJob<false>{&rays, distances.data()});
  }
}

}  // namespace cairn::bench
