// The property: if opaque voxels separate two spaces, then no path through the faces of cells that a ray can pass joins
// them in any coarser tier, nor where a tier meets the next.

#include <gtest/gtest.h>

#include <glm/geometric.hpp>

#include "lod/ladder.hpp"
#include "lod/reference_ladder.hpp"
#include "lod/worlds.hpp"
#include "support/results.hpp"

namespace cairn {
namespace {

constexpr Box kArena{Vec3i(-32), Vec3i(31)};

/// A surface is where this changes sign.
using Field = std::function<double(Vec3d)>;

double random_share(std::mt19937& random) { return static_cast<double>(random() % 1000) / 1000; }
Vec3d random_vector(std::mt19937& random) { return Vec3d(random_cell(random, 1000)) / 500.0 - 0.999; }

/// A rippled ball, or a rippled plane at any slant. The origin lies well inside, and the arena's `far` corner outside.
Field random_field(std::mt19937& random, bool is_shell, Vec3i& far) {
  const Vec3d ripple = random_vector(random) * 0.6;
  const double depth = 2 * random_share(random);
  const double reach = 19 + 3 * random_share(random);
  const Vec3d facing = glm::normalize(random_vector(random));
  const Vec3d shift = random_vector(random);
  for (int axis = 0; axis < 3; ++axis) far[axis] = facing[axis] > 0 ? kArena.max[axis] : kArena.min[axis];
  return [=](Vec3d point) {
    return (is_shell ? glm::distance(point, shift) - reach : glm::dot(point, facing) - reach / 2 - 7) +
           depth * std::sin(glm::dot(point, ripple));
  };
}

/// The thinnest surface that separates the two sides. With `wet`, it is coated with translucent voxels.
VoxelModel surface_of(const Field& field, bool wet) {
  VoxelModel model;
  for_each_cell({{-36, -36, 0}, {35, 35, 0}}, [&](Vec3i cell) {
    for (cell.z = -36; cell.z < 36; ++cell.z) {
      const double own = field(cell);
      bool crosses = false;
      for (int face = 0; face < 6 && own < 0 && own > -2.3 && !crosses; ++face)
        crosses = field(cell + normal(static_cast<Face>(face))) >= 0;
      if (crosses || (wet && std::abs(own) < 1.5)) model.set(cell, Voxel::colored({9, 99, 199}, crosses ? 255 : 99));
      // The field changes by less than 2.3 from a cell to the next.
      cell.z += static_cast<int>(std::max(std::abs(own) / 2.3 - 2, 0.0));
    }
  });
  return model;
}

/// The arena's voxels, as a row along X for each y and z, with a border of empty rows.
using Rows = std::vector<std::uint64_t>;
constexpr int kPitch = 66;
constexpr int row_of(int y, int z) { return (z + 33) * kPitch + y + 33; }

/// Returns the voxels that a tier's opaque, firm cells fill up to their tops.
Rows walls_of(const TierModel& model, int tier) {
  Rows walls(std::size_t{kPitch} * kPitch);
  for (const auto& [cell, voxel] : model.cells.voxels) {
    if (!voxel.in(Layer::opaque) || !model.looks[Looks::kCoverage].at(cell).is_air()) continue;
    const Vec3i low = cell << tier;
    if (!kArena.contains(low)) continue;
    const int size = 1 << tier;
    const int height = size - Looks::drop_in(model.looks[Looks::kDrop].at(cell)) * size / Looks::kDropSteps;
    for (int i = 0; i < size * height; ++i)
      walls[row_of(low.y + i / size, low.z + i % size)] |= ((std::uint64_t{1} << size) - 1) << (low.x + 32);
  }
  return walls;
}

/// Whether a path leads from the origin to `far`, with one tier's walls where x is negative and another's elsewhere.
bool leaks(const Rows& west, const Rows& east, Vec3i far) {
  constexpr std::uint64_t kWest = 0xFFFFFFFF;
  Rows reached(west.size());
  reached[row_of(0, 0)] = std::uint64_t{1} << 32;
  for (bool grew = true; std::exchange(grew, false);) {
    for (int i = 0; i < 64 * 64; ++i) {
      const int row = row_of(i % 64 - 32, i / 64 - 32);
      const std::uint64_t own = reached[row];
      reached[row] |=
          (own << 1 | own >> 1 | reached[row - 1] | reached[row + 1] | reached[row - kPitch] | reached[row + kPitch]) &
          ~((west[row] & kWest) | (east[row] & ~kWest));
      grew = grew || reached[row] != own;
    }
  }
  return (reached[row_of(far.y, far.z)] >> (far.x + 32) & 1) != 0;
}

TEST(Closed, RandomShellsAndSheetsStayClosedInEveryTierAndAcrossSeams) {
  std::mt19937 random(19);
  int leaks_by_majority = 0;
  for (int round = 0; round < 12; ++round) {
    Vec3i far;
    const VoxelModel model = surface_of(random_field(random, round % 2 == 0, far), round % 3 == 0);
    const WorldState state = laddered(model);
    std::vector<Rows> tiers{walls_of({model}, 0)};
    for (int tier = 1; tier <= 3; ++tier) {
      tiers.push_back(walls_of(TierModel::of(state, tier), tier));
      for (const auto& [west, east] : {std::pair(tier, tier), {tier - 1, tier}, {tier, tier - 1}})
        EXPECT_FALSE(leaks(tiers[west], tiers[east], far))
            << "round " << round << ", tiers " << west << " and " << east;
    }
    tiers[2] = walls_of(TierModel::of(must(build_ladder(state, LodRule::majority)), 2), 2);
    leaks_by_majority += leaks(tiers[2], tiers[2], far) ? 1 : 0;
  }
  EXPECT_GE(leaks_by_majority, 6);
}

}  // namespace
}  // namespace cairn
