#include "render/stage.hpp"

#include <glm/common.hpp>

namespace cairn {

std::optional<Target> target_around(const Stage& stage, glm::vec3 point) {
  for (const Space* space : stage.around_eye) {
    ViewTree& tree = *space->tree;
    const Vec3d voxel = Vec3d(tree.anchor()) + Vec3d(glm::floor(space->to_tree * point + space->offset));
    if (glm::clamp(voxel, Vec3d(Box::everywhere().min), Vec3d(Box::everywhere().max)) != voxel) continue;
    const auto [shown, tier] = tree.shown_at(voxel);
    Target target{.space = space, .tier = static_cast<std::uint8_t>(tier)};
    if (shown.is_material()) {
      const RenderMaterial& render_material = tree.render_materials().of(shown.material_id(), tier);
      target.render_material = render_material.body == Body::solid ? &render_material : render_material.filling;
      if (target.render_material == nullptr) continue;
      target.inside = {target.render_material->color.r, target.render_material->color.g,
                       target.render_material->color.b, target.render_material->opacity};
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
