#include <gmock/gmock.h>

#include <glm/geometric.hpp>
#include <numbers>
#include <random>
#include <set>

#include "cairn/edit.hpp"
#include "cairn/io.hpp"
#include "cairn/threads.hpp"
#include "support/results.hpp"
#include "support/voxel_model.hpp"
#include "voxelize/probes.hpp"

namespace cairn {
namespace {

using namespace probes;
using CellSet = std::set<Vec3i, CellOrder>;

Snapshot voxels_of(TriangleMesh mesh, const VoxelizeOptions& options = {.voxel_size = 1}) {
  return must(from_triangles(std::move(mesh), {.voxelize = options, .full_detail_only = true})).snapshot();
}

std::uint64_t count_in(const Snapshot& world) { return Internals::state(world).tiers[0].voxel_count(); }

std::int64_t whole_dot(Vec3l a, Vec3l b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
Vec3l whole_cross(Vec3l a, Vec3l b) { return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x}; }

/// The voxelizer's scalar reference: each cell against each separating axis, in integers. Corners are in 256ths of a
/// cell.
CellSet reference_cells(std::array<Vec3l, 3> corners) {
  const Vec3l front = whole_cross(corners[1] - corners[0], corners[2] - corners[0]);
  std::vector<Vec3l> axes{front};
  for (int axis = 0; axis < 3; ++axis) {
    Vec3l unit(0);
    unit[axis] = 1;
    axes.push_back(unit);
    for (int i = 0; i < 3; ++i) axes.push_back(whole_cross(corners[(i + 1) % 3] - corners[i], unit));
    if (front != unit * front[axis] || corners[0][axis] % 256 != 0) continue;
    for (Vec3l& corner : corners) corner[axis] += front[axis] > 0 ? -1 : 1;
  }
  Box box;
  for (const Vec3l corner : corners) box = box.joined({Vec3i(corner) / 256 - 2, Vec3i(corner) / 256 + 1});
  CellSet cells;
  for_each_cell(box, [&](Vec3i cell) {
    const auto separates = [&](Vec3l axis) {
      const auto at = [&](int i) { return whole_dot(axis, corners[i] - Vec3l(cell * 256 + 128)); };
      const std::int64_t radius = 128 * (std::abs(axis.x) + std::abs(axis.y) + std::abs(axis.z));
      return radius != 0 && (std::min({at(0), at(1), at(2)}) >= radius || std::max({at(0), at(1), at(2)}) <= -radius);
    };
    if (std::ranges::none_of(axes, separates)) cells.insert(cell);
  });
  return cells;
}

/// A ball with `rings` x 2 * `rings` quads.
TriangleMesh ball_mesh(Vec3d center, double radius, std::uint32_t rings) {
  TriangleMesh mesh;
  const std::uint32_t around = 2 * rings;
  for (std::uint32_t i = 0; i < (rings + 1) * around; ++i) {
    const std::uint32_t ring = i / around;
    const double down = std::numbers::pi * ring / rings;
    const double turn = std::numbers::pi * (i % around) / rings;
    const Vec3d way(std::sin(down) * std::cos(turn), std::cos(down), std::sin(down) * std::sin(turn));
    mesh.positions.push_back(center + radius * way);
    mesh.colors.emplace_back(way / 2.0 + 0.5, 1);
    const std::uint32_t next = ring * around + (i + 1) % around;
    if (ring == rings) continue;
    mesh.triangles.push_back({{i, next, next + around}});
    mesh.triangles.push_back({{i, next + around, i + around}});
  }
  return mesh;
}

/// Returns a quad in the plane z = 0 that faces +Z, with the texture upright on it.
TriangleMesh poster_mesh(Image texture, TriangleMesh::Material material, float repeats = 1) {
  material.picture = 0;
  return {.positions = {{0, 0, 0}, {8, 0, 0}, {8, 8, 0}, {0, 8, 0}},
          .uvs = {{0, repeats}, {repeats, repeats}, {repeats, 0}, {0, 0}},
          .triangles = {{{0, 1, 2}}, {{0, 2, 3}}},
          .materials = {material},
          .pictures = {std::move(texture)}};
}

TEST(Voxelizer, TrianglesTakeTheCellsThatTheScalarReferenceFinds) {
  std::mt19937 random(7);
  for (int round = 0; round < 300; ++round) {
    // Coarse steps put corners and edges exactly on the grid.
    const std::int64_t step = std::array{1, 128, 256}[round % 3];
    const std::int64_t span = std::int64_t{round % 50 == 0 ? 70 : 7} * 256 / step;
    const auto pick = [&] { return (static_cast<std::int64_t>(random()) % span - span / 2) * step; };
    std::array<Vec3l, 3> corners{};
    for (Vec3l& corner : corners) corner = {pick(), pick(), pick()};
    if (round % 4 == 1) corners[1][round / 4 % 3] = corners[2][round / 4 % 3] = corners[0][round / 4 % 3];
    if (whole_cross(corners[1] - corners[0], corners[2] - corners[0]) == Vec3l(0)) continue;
    TriangleMesh mesh{.triangles = {{{0, 1, 2}}}};
    for (const Vec3l corner : corners) mesh.positions.push_back(Vec3d(corner) / 256.0);
    CellSet found;
    for (const auto& [cell, voxel] : VoxelModel::of(Internals::state(voxels_of(mesh))).voxels) found.insert(cell);
    ASSERT_EQ(found, reference_cells(corners)) << round;
  }
}

TEST(Voxelizer, ClosedShapesNeverLeak) {
  std::mt19937 random(3);
  for (int round = 0; round < 60; ++round) {
    const Vec3d center = Vec3d(random() % 64, random() % 64, random() % 64) / (round % 2 == 0 ? 1.0 : 7.0);
    const Vec3d far(round % 3 == 0 ? 1e9 : 0);
    const Snapshot world = voxels_of(ball_mesh(far + center, 6 + round % 13, round == 0 ? 150 : 2 + round % 7));
    ASSERT_TRUE(voxel_at(world, far + center).is_air());
    ASSERT_FALSE(leaks_from(world, far + center)) << round;
  }
}

TEST(Voxelizer, BallHasTheVolumeAndTheShellThatGeometryGives) {
  constexpr double kRadius = 70;
  const TriangleMesh ball = ball_mesh({0.3, 0.1, -0.2}, kRadius, 96);
  // A surface meets 3/2 cells for each unit of area, on average over all directions, and half of each is outside it.
  const double shell = 1.5 * 4 * std::numbers::pi * kRadius * kRadius;
  const double filled = 4 * std::numbers::pi * kRadius * kRadius * kRadius / 3 + shell / 2;
  EXPECT_NEAR(static_cast<double>(count_in(voxels_of(ball))), shell, shell / 200);
  const Snapshot solid = voxels_of(ball, {.voxel_size = 1, .fill = true});
  EXPECT_NEAR(static_cast<double>(count_in(solid)), filled, filled / 500);
  EXPECT_TRUE(voxel_at(solid, {0, 0, 0}).is_uncolored());
}

TEST(Voxelizer, FillLeavesWhatAirCanReach) {
  TriangleMesh ball = ball_mesh({5, 5, 5}, 60, 12);
  ball.triangles.erase(ball.triangles.begin() + 300);
  EXPECT_EQ(count_in(voxels_of(ball, {.voxel_size = 1, .fill = true})), count_in(voxels_of(ball)));
}

TEST(Voxelizer, ResolutionIsExactWhicheverWayFacesLook) {
  for (const int resolution : {1, 2, 33}) {
    TriangleMesh box;
    for (int i = 0; i < 8; ++i) box.positions.push_back(Vec3d(i & 1, i >> 1 & 1, i >> 2) * 0.7 + 0.123);
    // Opposite faces are wound alike, so half look inward.
    for (const auto& [a, b, c] : {std::array{1u, 2u, 4u}, {2u, 4u, 1u}, {4u, 1u, 2u}}) {
      for (const std::uint32_t first : {0u, c}) {
        box.triangles.push_back({{first, first + a, first + a + b}});
        box.triangles.push_back({{first, first + a + b, first + b}});
      }
    }
    const Snapshot world = voxels_of(box, {.resolution = resolution, .fill = true});
    const Box bounds = must(world.view().bounds());
    EXPECT_EQ(bounds.max - bounds.min + 1, Vec3i(resolution));
    EXPECT_EQ(count_in(world), resolution * resolution * resolution);
    EXPECT_NEAR(world.metres_per_voxel(), 0.7 / resolution, 1e-12);
  }
}

TEST(Voxelizer, ColourIsTheMeanOverTheFootprintInLinearLight) {
  Image checks{.size = {64, 64}};
  for (int i = 0; i < 64 * 64; ++i) checks.pixels.push_back((i + i / 64) % 2 == 0 ? Pixel{255, 255, 255} : Pixel{});
  const Snapshot world = voxels_of(poster_mesh(checks, {}));
  EXPECT_EQ(must(world.view().bounds()), (Box{{0, 0, -1}, {7, 7, -1}}));
  for_each_cell({{0, 0, -1}, {7, 7, -1}}, [&](Vec3i cell) { EXPECT_TRUE(shows(world, cell, {188, 188, 188})); });
}

TEST(Voxelizer, ImagesAreUprightAndWrapAsAsked) {
  using Wrap = TriangleMesh::Wrap;
  for (const auto& [wrap, third, fourth] :
       {std::tuple{Wrap::repeat, kRed, kGreen}, {Wrap::clamp, kGreen, kGreen}, {Wrap::mirror, kGreen, kRed}}) {
    const Snapshot world = voxels_of(poster_mesh(four_squares(2), {.wrap = {wrap, wrap}}, 2));
    EXPECT_TRUE(shows(world, {1, 7, -1}, kRed));
    EXPECT_TRUE(shows(world, {0, 5, -1}, kBlue));
    EXPECT_TRUE(shows(world, {2, 5, -1}, kWhite));
    EXPECT_TRUE(shows(world, {4, 7, -1}, third));
    EXPECT_TRUE(shows(world, {7, 7, -1}, fourth));
  }
}

TEST(Voxelizer, AlphaCutsHolesOrGivesOpacity) {
  using Alpha = TriangleMesh::Alpha;
  EXPECT_EQ(count_in(voxels_of(poster_mesh(four_squares(16), {.alpha = Alpha::mask}))), 48);
  const Snapshot transparent =
      voxels_of(poster_mesh(four_squares(16), {.color = {1, 1, 1, 0.4}, .alpha = Alpha::blend}));
  EXPECT_EQ(voxel_at(transparent, {0, 7, -1}), Voxel::colored(kRed, 102));
  EXPECT_EQ(count_in(transparent), 48);
}

TEST(Voxelizer, ResultIsTheSameAtAnyThreadCountAndThroughAFile) {
  const TriangleMesh ball = ball_mesh({0, 0, 0}, 260, 16);
  OpenOptions options{.voxelize = {.voxel_size = 1, .fill = true}};
  const Snapshot whole = must(from_triangles(ball, options)).snapshot();
  options.max_memory = kLeastMaxMemory;
  Snapshot streamed;
  with_threads(3, [&] { streamed = must(from_triangles(ball, options)).snapshot(); });
  EXPECT_LT(streamed.memory_bytes(), whole.memory_bytes() / 20);
  for (const int tier : {0, 2}) EXPECT_EQ(must(diff(whole, streamed, tier)), Difference{});
}

TEST(Voxelizer, BadMeshesAndOptionsAreRefused) {
  using testing::HasSubstr;
  const TriangleMesh valid = poster_mesh(four_squares(2), {});
  const auto with = [&](const VoxelizeOptions& options) {
    return error_of(from_triangles(valid, {.voxelize = options}));
  };
  EXPECT_THAT(with({.resolution = kMaxResolution + 1}), HasSubstr("limit of 16384"));
  EXPECT_THAT(with({.voxel_size = 1e-9}), HasSubstr("past the limit"));
  EXPECT_THAT(with({.voxel_size = 0}), HasSubstr("above 0"));
  EXPECT_THAT(with({.voxel_size = 1, .resolution = 8}), HasSubstr("give one"));
  EXPECT_THAT(error_of(from_triangles(valid, {.progress = [](const Progress&) { return false; }})),
              HasSubstr("cancelled"));
  const auto after = [&](auto spoil) {
    TriangleMesh mesh = valid;
    spoil(mesh);
    return error_of(from_triangles(mesh));
  };
  EXPECT_THAT(after([](TriangleMesh& mesh) { mesh.positions[1].y = std::nan(""); }), HasSubstr("not finite"));
  EXPECT_THAT(after([](TriangleMesh& mesh) { mesh.triangles[0].corners[0] = 4; }), HasSubstr("corner"));
  EXPECT_THAT(after([](TriangleMesh& mesh) { mesh.pictures.clear(); }), HasSubstr("picture"));
  EXPECT_THAT(after([](TriangleMesh& mesh) { mesh.triangles.clear(); }), HasSubstr("no triangles"));
}

}  // namespace
}  // namespace cairn
