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
  if (!(material->ior >= 1 && material->ior <= 4) || !(std::abs(material->anisotropy) <= 1)) {
    return fail(ErrorCode::invalid_argument, "a material's ior must be from 1 to 4, and its anisotropy from -1 to 1");
  }
  const auto is_density = [](float value) { return std::isfinite(value) && value >= 0; };
  if (!is_density(material->absorption) || !is_density(material->scattering)) {
    return fail(ErrorCode::invalid_argument, "a material's absorption and scattering must be finite, and not negative");
  }
  return {};
}

Voxel adopt_material(const Material& material, WorldState& world) {
  const auto count = static_cast<std::uint32_t>(world.materials().size());
  const std::uint32_t id = world.material_table->find(material).value_or(count);
  if (id == count) world.material_table = std::make_shared<const MaterialList>(world.material_table->with(material));
  return Voxel::of_material(id, material);
}

Voxel voxel_of(const Ink& ink, WorldState& world) {
  if (const Color* color = std::get_if<Color>(&ink)) return Voxel::colored(*color);
  const auto& material = std::get<Material>(ink);
  if (BlockState{material.block, {}}.is_air()) return {};
  return adopt_material(material, world);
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
