#pragma once

#include <glm/vec3.hpp>

#include "cairn/render.hpp"
#include "lod/cut.hpp"

namespace cairn {

/// The light of one frame. Colours are linear.
struct Lighting {
  /// `content` is all there is to draw.
  Lighting(const RenderOptions& options, const Camera& camera, const Extent& content);

  glm::vec3 sun{};  ///< A unit vector toward it.
  glm::vec3 sunlight{1.08f, 0.97f, 0.80f};
  glm::vec3 from_above{0.40f, 0.47f, 0.60f};  ///< What an open face gets from the sky, and from the ground.
  glm::vec3 from_below{0.30f, 0.27f, 0.23f};
  glm::vec3 from_bounce{0.10f, 0.08f, 0.05f};  ///< More for walls that look at sunlit ones.

  glm::vec3 zenith{0.13f, 0.30f, 0.68f};
  glm::vec3 horizon{0.66f, 0.76f, 0.86f};
  glm::vec3 nadir{0.30f, 0.42f, 0.58f};
  glm::vec3 glow{0.42f, 0.30f, 0.14f};  ///< Around the sun.
  bool plain_background = false;        ///< If so, it is `horizon` in all directions.

  /// Haze begins where the content does, so that a model seen from afar is not washed out.
  float haze_start = 0;
  float haze_per_voxel = 0;
};

}  // namespace cairn
