#include "lod/worlds.hpp"

#include "lod/ladder.hpp"
#include "support/results.hpp"

namespace cairn {
namespace {

const std::vector<Material>& clutter_materials() {
  static const std::vector<Material> materials{{.color = {200, 0, 0}},
                                               {.color = {0, 200, 0}},
                                               {.color = {0, 0, 200}, .opacity = 0.5},
                                               {.opacity = 0},
                                               {.color = {90, 60, 0}, .form = Form::shaped},
                                               {.color = {0, 90, 0}, .form = Form::slight}};
  return materials;
}

}  // namespace

WorldState laddered(const VoxelModel& model, LodRule rule) { return must(build_ladder(model.state(), rule)); }

Vec3i random_cell(std::mt19937& random, int size) { return Vec3i{random() % size, random() % size, random() % size}; }

Voxel random_clutter_voxel(std::mt19937& random) {
  const auto kind = static_cast<std::uint32_t>(random() % 14);
  const Vec3i bytes = random_cell(random, 256);
  const Color color{static_cast<std::uint8_t>(bytes.x), static_cast<std::uint8_t>(bytes.y),
                    static_cast<std::uint8_t>(bytes.z)};
  if (kind < clutter_materials().size()) return Voxel::of_material(kind, clutter_materials()[kind]);
  if (kind < 8) return Voxel::uncolored();
  if (kind == 8) return {};
  return Voxel::colored(color, kind == 9 ? static_cast<std::uint8_t>(random() % 255) : 255);
}

VoxelModel random_clutter(std::mt19937& random) {
  VoxelModel model{.materials = clutter_materials()};
  for (int block = 0; block < 24; ++block) {
    const Vec3i low = random_cell(random, 30) - 22;
    const Voxel fill = random_clutter_voxel(random);
    const auto noise = random() % 3 * 5;
    for_each_cell({low, low + random_cell(random, 16)},
                  [&](Vec3i cell) { model.set(cell, random() % 16 < noise ? random_clutter_voxel(random) : fill); });
  }
  for (int speck = 0; speck < 1500; ++speck) {
    const Vec3i cell = random_cell(random, 36) - 18;
    model.set(cell, random_clutter_voxel(random));
  }
  for (int line = 0; line < 12; ++line) {
    Vec3i cell = random_cell(random, 8) - 4 + 32 * (random_cell(random, 3) - 1);
    for (int step = 0; step < 34; ++step, cell += random_cell(random, 3) - 1)
      model.set(cell, Voxel::colored({9, 9, 9}));
  }
  return model;
}

VoxelModel shifted(const VoxelModel& model, Vec3i offset) {
  VoxelModel result{.materials = model.materials};
  for (const auto& [cell, voxel] : model.voxels) result.voxels.emplace_hint(result.voxels.end(), cell + offset, voxel);
  return result;
}

}  // namespace cairn
