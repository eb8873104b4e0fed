#include "render/stage.hpp"

#include <glm/common.hpp>

namespace cairn {

std::optional<Target> target_around(const Stage& stage, glm::vec3 point) {
  for (const Space* space : stage.around_eye) {
    ViewTree& tree = *space->tree;
    const glm::vec3 in_tree = space->to_tree * point + space->offset;
    const Vec3d voxel = Vec3d(tree.anchor()) + Vec3d(glm::floor(in_tree));
    if (glm::clamp(voxel, Vec3d(Box::everywhere().min), Vec3d(Box::everywhere().max)) != voxel) continue;
    const auto [shown, tier] = tree.shown_at(voxel, std::min(glm::fract(in_tree.y), 1 - kModelTolerance));
    Target target{.space = space, .tier = static_cast<std::uint8_t>(tier)};
    if (shown.is_material()) {
      const RenderMaterial& material = tree.render_materials().of(shown.material_id(), tier);
      target.material = material.body == Body::solid ? &material : material.filling;
      if (target.material == nullptr) continue;
      target.inside = {target.material->color.r, target.material->color.g, target.material->color.b,
                       target.material->opacity};
    } else {
      if (shown.is_air()) continue;
      const Color color = tree.color_at(tier, Vec3i(voxel) >> tier);
      target.inside = {color.r, color.g, color.b, shown.opacity({})};
    }
    return target;
  }
  return std::nullopt;
}

}  // namespace cairn
