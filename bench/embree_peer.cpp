#include "embree_peer.hpp"

#include <xmmintrin.h>

#include <cstring>
#include <numeric>

#include "harness.hpp"
#include "trace/lens.hpp"
#include "world/neighbors.hpp"
#include "world/world_state.hpp"

namespace cairn::bench {
namespace {

/// One plane of a chunk's faces: a word for each v, a bit for each u.
using FacePlane = std::array<std::uint32_t, kChunkSize>;

/// Calls `emit(u, v, width, height)` for rectangles that cover the plane, each as wide and then as tall as it can be.
template <typename Emit>
void merge_greedily(FacePlane rows, Emit&& emit) {
  for (int v = 0; v < kChunkSize; ++v) {
    while (rows[v] != 0) {
      const int u = std::countr_zero(rows[v]);
      const int width = std::countr_one(rows[v] >> u);
      const std::uint32_t run = bit_range(u, u + width - 1);
      int end = v;
      for (; end < kChunkSize && (rows[end] & run) == run; ++end) rows[end] &= ~run;
      emit(u, v, width, end - v);
    }
  }
}

void add_quads(const Index& index, Vec3i place, std::vector<std::array<glm::vec3, 4>>& quads) {
  const ChunkMask solid = must(index.chunk(place)).mask();
  const Neighbors neighbors = must(neighbors_of(index, place));
  for (int face = 0; face < 6; ++face) {
    const int axis = face / 2;
    const int u_axis = (axis + 1) % 3;
    const int v_axis = (axis + 2) % 3;
    std::array<FacePlane, kChunkSize> planes{};
    (solid & ~covered(solid, neighbors[face], static_cast<Face>(face), Layer::present)).for_each([&](int bit) {
      const Vec3i cell(bit >> 5 & 31, bit & 31, bit >> 10);
      planes[cell[axis]][cell[v_axis]] |= 1u << cell[u_axis];
    });
    for (int plane = 0; plane < kChunkSize; ++plane) {
      merge_greedily(planes[plane], [&](int u, int v, int width, int height) {
        const auto corner = [&](int along_u, int along_v) {
          Vec3i point = place * kChunkSize;
          point[axis] += plane + face % 2;
          point[u_axis] += u + along_u;
          point[v_axis] += v + along_v;
          return glm::vec3(point);
        };
        quads.push_back({corner(0, 0), corner(width, 0), corner(width, height), corner(0, height)});
      });
    }
  }
}

/// Compiled for the widest vectors there are, so that making its rays costs the peer next to nothing.
__attribute__((target_clones("avx512f", "avx2", "default"))) void cast_packet(RTCScene scene, const Lens& lens,
                                                                              glm::vec3 eye, int x, int y,
                                                                              float* depth) {
  constexpr std::array<float, 16> kAcross{0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3};
  constexpr std::array<float, 16> kDown{0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3};
  alignas(64) std::array<int, 16> valid;
  RTCRayHit16 packet;
  const glm::vec2 first = lens.offset(x, y, {0.5f, 0.5f});
#pragma GCC unroll 1
  for (int i = 0; i < 16; ++i) {
    const float across = first.x + kAcross[i];
    const float down = first.y + kDown[i];
    packet.ray.org_x[i] = eye.x;
    packet.ray.org_y[i] = eye.y;
    packet.ray.org_z[i] = eye.z;
    packet.ray.dir_x[i] = (lens.forward.x + down * lens.down.x) + across * lens.right.x;
    packet.ray.dir_y[i] = (lens.forward.y + down * lens.down.y) + across * lens.right.y;
    packet.ray.dir_z[i] = (lens.forward.z + down * lens.down.z) + across * lens.right.z;
    packet.ray.tnear[i] = packet.ray.time[i] = 0;
    packet.ray.tfar[i] = std::numeric_limits<float>::infinity();
    packet.ray.mask[i] = packet.hit.geomID[i] = RTC_INVALID_GEOMETRY_ID;
    packet.ray.flags[i] = 0;
    valid[i] = -1;
  }
  RTCIntersectContext context;
  rtcInitIntersectContext(&context);
  context.flags = RTC_INTERSECT_CONTEXT_FLAG_COHERENT;
  rtcIntersect16(valid.data(), scene, &context, &packet);
  for (std::ptrdiff_t row = 0; row < 4; ++row) {
    std::memcpy(&depth[(y + row) * lens.size.width + x], &packet.ray.tfar[4 * row], 4 * sizeof(float));
  }
}

}  // namespace

EmbreePeer::EmbreePeer(const Snapshot& world, bool avx2)
    : device_(rtcNewDevice(avx2 ? "threads=1,max_isa=avx2" : "threads=1,frequency_level=simd512"), rtcReleaseDevice) {
  if (device_ == nullptr) throw std::runtime_error("Embree did not start");
  const Index& index = Internals::state(world).tiers[0];
  for (const Vec3i place : must(index.chunks_in())) add_quads(index, place, quads_);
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

void EmbreePeer::cast(const Camera& camera, Size size, DepthImage& depth) const {
  // Embree's manual asks for denormals to be flushed.
  constexpr unsigned kFlushDenormals = 0x8040;
  const unsigned mode = _mm_getcsr();
  _mm_setcsr(mode | kFlushDenormals);

  constexpr int kBand = 32;
  const Lens lens(camera, size, {});
  depth.size = size;
  depth.pixels.resize(static_cast<std::size_t>(size.width) * size.height);
  for (int top = 0; top < size.height; top += kBand) {
    for (int x = 0; x < size.width; x += 4) {
      for (int y = top; y < std::min(top + kBand, size.height); y += 4) {
        cast_packet(scene_.get(), lens, camera.eye, x, y, depth.pixels.data());
      }
    }
  }
  _mm_setcsr(mode);
}

}  // namespace cairn::bench
