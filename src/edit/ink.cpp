#include "edit/ink.hpp"

#include <cmath>

#include "base/error.hpp"
#include "blocks/block_state.hpp"

namespace cairn {
namespace {

BrickMask cells_unlike(const Brick& brick, Voxel voxel) {
  return voxel.is_air() ? brick.mask() : ~brick.cells_where([&](Voxel held) { return held == voxel; });
}

}  // namespace

Result<void> check_ink(const Ink& ink) {
  const Material* material = std::get_if<Material>(&ink);
  if (material == nullptr) return {};
  const auto is_fraction = [](float value) { return value >= 0 && value <= 1; };
  if (!is_fraction(material->opacity) || !is_fraction(material->roughness) || !is_fraction(material->metalness)) {
    return fail(ErrorCode::invalid_argument, "a material's opacity, roughness and metalness must be from 0 to 1");
  }
  if (!std::isfinite(material->emission) || material->emission < 0) {
    return fail(ErrorCode::invalid_argument, "a material's emission must be finite, and not negative");
  }
  return {};
}

std::vector<Voxel> adopt_materials(std::span<const Material> materials, WorldState& world) {
  std::shared_ptr<std::vector<Material>> grown;
  std::vector<Voxel> voxels;
  voxels.reserve(materials.size());
  for (const Material& material : materials) {
    const auto id = std::ranges::find(*world.material_table, material) - world.material_table->begin();
    if (id == std::ssize(world.materials())) {
      if (!grown) world.material_table = grown = std::make_shared<std::vector<Material>>(*world.material_table);
      grown->push_back(material);
    }
    voxels.push_back(Voxel::of_material(static_cast<std::uint32_t>(id), material));
  }
  return voxels;
}

Voxel voxel_of(const Ink& ink, WorldState& world) {
  if (const Color* color = std::get_if<Color>(&ink)) return Voxel::colored(*color);
  const auto& material = std::get<Material>(ink);
  if (BlockState{material.block, {}}.is_air()) return {};
  return adopt_materials({&material, 1}, world).front();
}

int put_voxel(ChunkDraft& draft, const Chunk& before, const ChunkMask& cells, Voxel voxel) {
  int changed = 0;
  for (int number = 0; number < kChildren; ++number) {
    const Brick brick = before.brick(number);
    if (brick.is_uniform() && brick.fill() == voxel) continue;
    const BrickMask part = brick_part(cells, number);
    if (part.none()) continue;
    const int count = (part & cells_unlike(brick, voxel)).count();
    if (count != 0) draft.fill(number, part, voxel);
    changed += count;
  }
  return changed;
}

int count_unlike(const Chunk& chunk, Voxel voxel) {
  if (chunk.is_uniform()) return chunk.uniform() == voxel ? 0 : kChunkCells;
  if (voxel.is_air()) return chunk.voxel_count();
  int count = 0;
  for (int number = 0; number < kChildren; ++number) count += cells_unlike(chunk.brick(number), voxel).count();
  return count;
}

}  // namespace cairn
