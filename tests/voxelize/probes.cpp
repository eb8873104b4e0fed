#include "voxelize/probes.hpp"

#include <unordered_map>

#include "support/results.hpp"
#include "support/temp_dir.hpp"

namespace cairn::probes {

Voxel voxel_at(const Snapshot& world, Vec3i cell) {
  return must(Internals::state(world).tiers[0].chunk(chunk_of(cell))).at(cell);
}

testing::AssertionResult shows(const Snapshot& world, Vec3i cell, Color color, int slack) {
  const std::optional<Color> found = must(world.view().surface_color(cell));
  if (!found) return testing::AssertionFailure() << "no colour at " << cell;
  const int off = std::max({std::abs(found->r - color.r), std::abs(found->g - color.g), std::abs(found->b - color.b)});
  return off <= slack ? testing::AssertionSuccess() : testing::AssertionFailure() << *found << " at " << cell;
}

bool leaks_from(const Snapshot& world, Vec3i start) {
  const Index& index = Internals::state(world).tiers[0];
  std::unordered_map<Vec3i, ChunkMask, CellHash> unreached;
  // Each is a cell at the foot of a chunk's column, and the cells of that column that air comes into.
  std::vector<std::pair<Vec3i, std::uint32_t>> waiting{{{start.x, start.y & ~31, start.z}, 1u << (start.y & 31)}};
  while (!waiting.empty()) {
    const auto [foot, entering] = waiting.back();
    waiting.pop_back();
    const auto [known, added] = unreached.try_emplace(chunk_of(foot));
    if (added) known->second = ~must(index.chunk(chunk_of(foot))).mask();
    std::uint32_t& air = known->second.words[column_number(foot.x, foot.z)];
    std::uint32_t run = entering & air;
    if (run == 0) continue;
    for (std::uint32_t last = 0; run != last;) last = std::exchange(run, (run | run << 1 | run >> 1) & air);
    air &= ~run;
    const Vec3i lowest = foot + Vec3i(0, std::countr_zero(run), 0);
    const Vec3i highest = foot + Vec3i(0, 31 - std::countl_zero(run), 0);
    if (!index.bounds().contains(Box{lowest, highest})) return true;
    for (const Face face : {Face::negative_x, Face::positive_x, Face::negative_z, Face::positive_z})
      waiting.emplace_back(foot + normal(face), run);
    if ((run & 1) != 0) waiting.emplace_back(foot - Vec3i(0, 32, 0), 1u << 31);
    if (run >> 31 != 0) waiting.emplace_back(foot + Vec3i(0, 32, 0), 1);
  }
  return false;
}

std::string png_of(const Image& image) {
  const TempDir dir;
  must(write_png(image, dir / "a.png"));
  return dir.read("a.png");
}

Image four_squares(int side) {
  const std::array<Pixel, 4> colors{Pixel{255, 0, 0}, {0, 255, 0}, {0, 0, 255}, {255, 255, 255, 0}};
  Image image{.size = {side, side}};
  for (int i = 0; i < side * side; ++i) image.pixels.push_back(colors[i / side * 2 / side * 2 + i % side * 2 / side]);
  return image;
}

}  // namespace cairn::probes
