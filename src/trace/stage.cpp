#include "trace/stage.hpp"

#include <glm/common.hpp>

namespace cairn {

std::optional<Target> target_around(const Stage& stage, glm::vec3 point) {
  for (const Space* space : stage.around_eye) {
    ViewTree& tree = *space->tree;
    const Vec3d voxel = Vec3d(tree.anchor()) + Vec3d(glm::floor(space->to_tree * point + space->offset));
    if (glm::clamp(voxel, Vec3d(Box::everywhere().min), Vec3d(Box::everywhere().max)) != voxel) continue;
    if (const auto tier = tree.visible_at(voxel)) {
      return Target{.space = space,
                    .color = tree.color_at(*tier, Vec3i(voxel) >> *tier),
                    .tier = static_cast<std::uint8_t>(*tier)};
    }
  }
  return std::nullopt;
}

}  // namespace cairn
