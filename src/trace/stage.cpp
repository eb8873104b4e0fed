#include "trace/stage.hpp"

#include <glm/common.hpp>

#include "world/column_reader.hpp"

namespace cairn {

std::optional<Target> target_around(const Stage& stage, glm::vec3 point) {
  for (const Space* space : stage.around_eye) {
    ViewTree& tree = *space->tree;
    const Vec3d voxel = Vec3d(tree.anchor()) + Vec3d(glm::floor(space->to_tree * point + space->offset));
    if (glm::clamp(voxel, Vec3d(Box::everywhere().min), Vec3d(Box::everywhere().max)) != voxel) continue;
    const int tier = tree.cut().tier_at(voxel);
    const Index& index = tree.world().tiers[tier];
    const Vec3i cell = Vec3i(voxel) >> tier;
    if (!index.bounds().contains(cell)) continue;
    ColumnReader reader(index);
    if (!tree.value_or_fail(reader.at(cell)).in(Layer::visible)) continue;
    const Color color = tree.value_or_fail(reader.surface(cell)).color(tree.world().materials()).value_or(kEarthColor);
    return Target{.space = space, .color = color, .tier = static_cast<std::uint8_t>(tier)};
  }
  return std::nullopt;
}

}  // namespace cairn
