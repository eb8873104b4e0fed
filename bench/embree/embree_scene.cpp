#include "embree_scene.hpp"

#include <xmmintrin.h>

#include <cstring>
#include <numeric>

#include "blocks/fluid_faces.hpp"
#include "cube_quads.hpp"
#include "embree_packet.hpp"
#include "harness.hpp"
#include "world/chunk_draft.hpp"

namespace cairn::bench {
namespace {

void reject_holes(const RTCFilterFunctionNArguments* args) {
  const auto& quads = *static_cast<const std::vector<const ModelQuad*>*>(args->geometryUserPtr);
  for (unsigned i = 0; i < args->N; ++i) {
    if (args->valid[i] == 0) continue;
    const ModelQuad& quad = *quads[RTCHitN_primID(args->hit, args->N, i)];
    const glm::vec2 uv = quad.uvs[0] + RTCHitN_u(args->hit, args->N, i) * (quad.uvs[1] - quad.uvs[0]) +
                         RTCHitN_v(args->hit, args->N, i) * (quad.uvs[3] - quad.uvs[0]);
    if (quad.texture->sample(uv).a < 128) args->valid[i] = 0;
  }
}

/// Returns the cells that rays hit as full cubes, which include those that a fluid fills.
Index whole_cubes(const Grid& grid) {
  const auto with_stop = [&](Stop stop) {
    return [&, stop](Voxel voxel) { return grid.shapes->stop(voxel, 0, 0) == stop; };
  };
  return must(with_each({}, must(grid.index().chunks_in()), [&](Vec3i place) -> Result<std::optional<Chunk>> {
    const Chunk chunk = must(grid.index().chunk(place));
    const Chunk over = must(grid.index().chunk(place + Vec3i(0, 1, 0)));
    ChunkMask cells = chunk.cells_where(with_stop(Stop::cube));
    chunk.cells_where(with_stop(Stop::fluid)).for_each([&](int bit) {
      const Vec3i cell(bit >> 5 & 31, bit & 31, bit >> 10);
      const Voxel above = (cell.y + 1 < kChunkSize ? chunk : over).at(cell + Vec3i(0, 1, 0));
      if (fluid_level(grid.shapes->table(), chunk.at(cell), above) == glsl::kFullFluid) cells.set(bit);
    });
    ChunkDraft draft;
    draft.fill(cells, Voxel::uncolored());
    return draft.finish();
  }));
}

/// Adds the faces of the fluids that stand lower than the tops of their cells.
void add_lowered_fluids(const Grid& grid, std::vector<std::array<glm::vec3, 4>>& quads) {
  for (const Vec3i place : must(grid.index().chunks_in())) {
    const auto chunk_at = [&](Vec3i step) { return grid.index().chunk(place + step); };
    for (const FluidSheet& sheet : must(fluid_sheets(must(chunk_at({0, 0, 0})), grid.shapes->table(), chunk_at))) {
      if (sheet.high == glsl::kFullFluid) continue;
      const std::size_t first = quads.size();
      add_merged_faces(place, sheet.cells, sheet.face, quads);
      if (sheet.face == Face::negative_y) continue;
      for (auto& quad : std::span(quads).subspan(first)) {
        const float top = std::max(quad[0].y, quad[2].y);
        for (glm::vec3& corner : quad)
          corner.y = top - 1 + glsl::fluid_height(corner.y == top ? sheet.high : sheet.low);
      }
    }
  }
}

/// Calls `visit(cell, ModelQuad)` for each quad of a block model that Embree, which sees both sides, needs.
template <typename Visit>
void for_each_model_quad(const Grid& grid, const Index& cubes, const Visit& visit) {
  const auto is_model = [&](Voxel voxel) { return grid.shapes->stop(voxel, 0, 0) == Stop::quads; };
  const auto is_cube = [&](Vec3i cell) { return !must(cubes.chunk(chunk_of(cell))).at(cell).is_air(); };
  for (const Vec3i place : must(grid.index().chunks_in())) {
    const Chunk chunk = must(grid.index().chunk(place));
    chunk.cells_where(is_model).for_each([&](int bit) {
      const Vec3i cell = place * kChunkSize + Vec3i(bit >> 5 & 31, bit & 31, bit >> 10);
      const RenderMaterial& drawn = grid.shapes->table().of(chunk.at(cell).material_id());
      const auto quads = drawn.variants[drawn.variant_at(cell)].quads();
      for (auto quad = quads.begin(); quad != quads.end(); ++quad) {
        const auto is_back_to_back = [&](const ModelQuad& other) {
          return std::ranges::is_permutation(other.corners, quad->corners);
        };
        if (quad->cull && is_cube(cell + normal(*quad->cull))) continue;
        if (std::none_of(quads.begin(), quad, is_back_to_back)) visit(cell, *quad);
      }
    });
  }
}

template <int N>
void cast_packets(RTCScene scene, bool any_hit, std::span<const EmbreeScene::FloatRay> rays,
                  std::span<float> distances) {
  Packet<N> packet{};
  packet.mask.fill(~0u);
  for (std::size_t first = 0; first < rays.size(); first += N) {
    for (int i = 0; i < N; ++i) {
      for (int axis = 0; axis < 3; ++axis) {
        packet.origin[axis][i] = rays[first + i].origin[axis];
        packet.direction[axis][i] = rays[first + i].direction[axis];
      }
    }
    packet.far.fill(INFINITY);
    packet.geometry.fill(RTC_INVALID_GEOMETRY_ID);
    cast_packet(scene, any_hit, RTC_RAY_QUERY_FLAG_INCOHERENT, packet);
    std::ranges::copy(packet.far, &distances[first]);
  }
}

}  // namespace

EmbreeScene::EmbreeScene(const Scene& scene)
    : source_(must(QueryScene::of(scene, {}, {}))),
      device_(rtcNewDevice("threads=1,frequency_level=simd512"), rtcReleaseDevice) {
  if (device_ == nullptr) throw std::runtime_error("Embree did not start");
  RTCScene top = new_scene();
  std::vector<RTCScene> of_grid;
  for (const Grid& grid : source_.grids) {
    of_grid.push_back(of_grid.size() < source_.world_grids ? top : new_scene());
    add_grid(of_grid.back(), grid);
    if (of_grid.back() != top) rtcCommitScene(of_grid.back());
  }
  for (const Instance& instance : source_.instances) {
    const glm::dmat3 axes = instance.placement.axes * instance.placement.scale;
    const std::array<glm::vec3, 4> columns{axes[0], axes[1], axes[2], instance.placement.position};
    RTCGeometry placed = rtcNewGeometry(device_.get(), RTC_GEOMETRY_TYPE_INSTANCE);
    rtcSetGeometryInstancedScene(placed, of_grid[instance.grid]);
    rtcSetGeometryTransform(placed, 0, RTC_FORMAT_FLOAT3X4_COLUMN_MAJOR, columns.data());
    rtcCommitGeometry(placed);
    rtcAttachGeometry(top, placed);
    rtcReleaseGeometry(placed);
  }
  rtcCommitScene(top);
}

RTCScene EmbreeScene::new_scene() {
  RTCScene scene = scenes_.emplace_back(rtcNewScene(device_.get()), rtcReleaseScene).get();
  rtcSetSceneBuildQuality(scene, RTC_BUILD_QUALITY_HIGH);
  return scene;
}

void EmbreeScene::add_grid(RTCScene scene, const Grid& grid) {
  const Index cubes = whole_cubes(grid);
  std::vector<Corners> whole = cube_quads(cubes);
  add_lowered_fluids(grid, whole);
  std::vector<Corners> holed;
  std::vector<const ModelQuad*>& cutouts = cutouts_.emplace_back();
  for_each_model_quad(grid, cubes, [&](Vec3i cell, const ModelQuad& quad) {
    Corners corners = quad.corners;
    for (glm::vec3& corner : corners) corner += glm::vec3(cell);
    (quad.coverage == Coverage::cutout ? holed : whole).push_back(corners);
    if (quad.coverage == Coverage::cutout) cutouts.push_back(&quad);
  });
  add_quads(scene, whole, nullptr);
  add_quads(scene, holed, &cutouts);
}

void EmbreeScene::add_quads(RTCScene scene, std::span<const Corners> quads, std::vector<const ModelQuad*>* with_holes) {
  if (quads.empty()) return;
  quad_count_ += quads.size();
  RTCGeometry mesh = rtcNewGeometry(device_.get(), RTC_GEOMETRY_TYPE_QUAD);
  rtcSetGeometryBuildQuality(mesh, RTC_BUILD_QUALITY_HIGH);
  const std::size_t corners = 4 * quads.size();
  std::memcpy(rtcSetNewGeometryBuffer(mesh, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, sizeof(glm::vec3), corners),
              quads.data(), quads.size_bytes());
  auto* indices = static_cast<std::uint32_t*>(
      rtcSetNewGeometryBuffer(mesh, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT4, 16, quads.size()));
  std::iota(indices, indices + corners, 0);
  if (with_holes != nullptr) {
    rtcSetGeometryUserData(mesh, with_holes);
    rtcSetGeometryIntersectFilterFunction(mesh, reject_holes);
    rtcSetGeometryOccludedFilterFunction(mesh, reject_holes);
  }
  rtcCommitGeometry(mesh);
  rtcAttachGeometry(scene, mesh);
  rtcReleaseGeometry(mesh);
}

void EmbreeScene::cast(int width, bool any_hit, std::span<const FloatRay> rays, std::span<float> distances) const {
  // Embree asks for denormals to be flushed to zero.
  const unsigned mode = _mm_getcsr();
  _mm_setcsr(mode | 0x8040);
  if (width == 1) cast_packets<1>(scenes_.front().get(), any_hit, rays, distances);
  if (width == 8) cast_packets<8>(scenes_.front().get(), any_hit, rays, distances);
  if (width == 16) cast_packets<16>(scenes_.front().get(), any_hit, rays, distances);
  _mm_setcsr(mode);
}

}  // namespace cairn::bench
