#include "cube_quads.hpp"

#include "harness.hpp"
#include "world/neighbors.hpp"

namespace cairn::bench {
namespace {

/// One plane of a chunk's faces: a word for each v, a bit for each u.
using FacePlane = std::array<std::uint32_t, kChunkSize>;

/// Greedy meshing: calls `emit(u, v, width, height)` for rectangles that cover the plane, each as wide and then as tall
/// as it can be.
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

}  // namespace

void add_merged_faces(Vec3i place, const ChunkMask& cells, Face face, std::vector<std::array<glm::vec3, 4>>& quads) {
  const int axis = static_cast<int>(face) / 2;
  const int u_axis = (axis + 1) % 3;
  const int v_axis = (axis + 2) % 3;
  std::array<FacePlane, kChunkSize> planes{};
  cells.for_each([&](int bit) {
    const Vec3i cell(bit >> 5 & 31, bit & 31, bit >> 10);
    planes[cell[axis]][cell[v_axis]] |= 1u << cell[u_axis];
  });
  for (int plane = 0; plane < kChunkSize; ++plane) {
    merge_greedily(planes[plane], [&](int u, int v, int width, int height) {
      const auto corner = [&](int along_u, int along_v) {
        Vec3i point = place * kChunkSize;
        point[axis] += plane + static_cast<int>(face) % 2;
        point[u_axis] += u + along_u;
        point[v_axis] += v + along_v;
        return glm::vec3(point);
      };
      quads.push_back({corner(0, 0), corner(width, 0), corner(width, height), corner(0, height)});
    });
  }
}

std::vector<std::array<glm::vec3, 4>> cube_quads(const Index& index) {
  std::vector<std::array<glm::vec3, 4>> quads;
  for (const Vec3i place : must(index.chunks_in())) {
    const ChunkMask solid = must(index.chunk(place)).mask();
    const Neighbors neighbors = must(neighbors_of(index, place));
    for (int side = 0; side < 6; ++side) {
      const auto face = static_cast<Face>(side);
      add_merged_faces(place, solid & ~covered(solid, neighbors[side], face, Layer::present), face, quads);
    }
  }
  return quads;
}

}  // namespace cairn::bench
