#include "support/voxel_model.hpp"

#include "support/results.hpp"
#include "world/world_builder.hpp"

namespace cairn {

Voxel VoxelModel::at(Vec3i cell) const {
  const auto found = voxels.find(cell);
  return found == voxels.end() ? Voxel{} : found->second;
}

void VoxelModel::set(Vec3i cell, Voxel voxel) {
  if (voxel.is_air()) {
    voxels.erase(cell);
  } else {
    voxels[cell] = voxel;
  }
}

void VoxelModel::fill(const Box& box, Voxel voxel) {
  for_each_cell(box, [&](Vec3i cell) { set(cell, voxel); });
}

Voxel VoxelModel::add(const Material& material) {
  materials.push_back(material);
  return Voxel::of_material(static_cast<std::uint32_t>(materials.size() - 1), material);
}

WorldState VoxelModel::state() const {
  ChunkCollector collector;
  for (const auto& [cell, voxel] : voxels) collector.set(cell, voxel);
  return must(build_world(collector.finish(), materials));
}

VoxelModel VoxelModel::of(const WorldState& state, int tier) {
  VoxelModel model{.materials = {state.materials().begin(), state.materials().end()}};
  const Index& index = state.tiers.at(tier);
  for (const Vec3i place : must(index.chunks_in())) {
    const Chunk chunk = must(index.chunk(place));
    for (int brick = 0; brick < kChildren; ++brick) {
      const Vec3i corner = place * kChunkSize + child_position(brick) * kBrickSize;
      chunk.brick(brick).for_each_voxel([&](int cell, Voxel voxel) { model.set(corner + cell_position(cell), voxel); });
    }
  }
  return model;
}

}  // namespace cairn
