#include "tree_scene.hpp"

#include <algorithm>
#include <glm/geometric.hpp>
#include <random>

#include "harness.hpp"

namespace cairn::bench {
namespace {

/// A trunk under a ragged crown, `side` voxels across and half as much again in height.
Snapshot tree_model(int side) {
  const Vec3i size(side, side * 3 / 2, side);
  std::vector<std::uint8_t> rgba;
  std::minstd_rand random(side);
  for (int cell = 0; cell < size.x * size.y * size.z; ++cell) {
    const Vec3i at(cell / size.z / size.y, cell / size.z % size.y, cell % size.z);
    const Vec3d point = (Vec3d(at) + 0.5) / static_cast<double>(side) - Vec3d(0.5, 1, 0.5);
    const auto shade = static_cast<std::uint8_t>(random() % 50);
    const bool leaf = glm::length(point) < 0.5 - shade / 500.0;
    const bool trunk = point.y < 0 && std::max(std::abs(point.x), std::abs(point.z)) < 0.09;
    const std::array<std::uint8_t, 4> green{50, static_cast<std::uint8_t>(110 + shade), 40, 255};
    const std::array<std::uint8_t, 4> brown{100, 70, 40, static_cast<std::uint8_t>(trunk ? 255 : 0)};
    std::ranges::copy(leaf ? green : brown, std::back_inserter(rgba));
  }
  return must(from_rgba(rgba, size, {-side / 2, 0, -side / 2})).snapshot();
}

}  // namespace

Scene forest_on(const Snapshot& land) {
  constexpr double kTreeWidth = 4;
  const std::array sides{24, 12, 6};
  const std::array models{tree_model(sides[0]), tree_model(sides[1]), tree_model(sides[2])};
  const Box bounds = must(land.view().bounds());
  Scene scene(land);
  std::mt19937 random(1);
  const auto within = [&](int low, int high) { return low + (high - low) * (static_cast<double>(random()) / 0x1p32); };
  for (int tree = 0; tree < 10'000; ++tree) {
    Vec3d place{within(bounds.min.x, bounds.max.x), bounds.max.y, within(bounds.min.z, bounds.max.z)};
    place.y = must(land.view().run_at_or_below(place)).value_or(Run{}).top + 1;
    const ObjectId group = must(scene.add_group({0.08, 0.03}, {place, {0, within(0, 360), 0}, within(8, 12) / 10}));
    for (std::size_t level = 0; level < models.size(); ++level) {
      must(scene.add_level(group, models[level], {.scale = kTreeWidth / sides[level]}));
    }
  }
  return scene;
}

}  // namespace cairn::bench
