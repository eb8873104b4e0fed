#pragma once

#include <optional>

#include "blocks/material_table.hpp"

namespace cairn::paths {

/// What gives off light in a cell of one material. Lengths are in cells.
struct Emitter {
  glm::vec3 low{0};  ///< The box around it.
  glm::vec3 high{1};
  float area = 1;          ///< Its mean projected area.
  glm::vec3 radiance{};    ///< The mean of what it casts.
  bool casts_own = false;  ///< Whether that is a block's light, and not its colour times its emission.
  bool is_point = false;   ///< An invisible block has no surface, and is a point light of `radiance` times `area`.
};

std::optional<Emitter> emitter_of(const RenderMaterial& material);

}  // namespace cairn::paths
