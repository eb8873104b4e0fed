#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include "cairn/framing.hpp"
#include "formats/vox/vox_settings.hpp"

namespace cairn {

void apply_stored_lighting(const Snapshot& world, RenderOptions& options) {
  const std::optional<StoredLighting>& stored = world.source().lighting;
  if (!stored) return;
  options.sky = stored->sky;
  // MagicaVoxel's sky fills the shadows more than the Earth's does.
  constexpr double kVoxSkyFill = 1.5;
  if (options.sky.kind == SkyKind::atmosphere) options.sky.strength *= kVoxSkyFill;
  options.sun = stored->sun;
  options.haze = stored->haze;
  options.exposure = stored->exposure;
  options.path.bloom = stored->bloom;
  options.ground = stored->ground;
  options.background = stored->background;
}

Vec3d default_sun(const Scene& scene, const Camera& camera, Vec3d sun) {
  const bool is_usual = sun == RenderOptions{}.sun || glm::distance(sun, read_vox_lighting({}).sun) < 1e-6;
  const double from = angles_of(camera).azimuth;
  const double apart = std::remainder(glm::degrees(std::atan2(sun.x, sun.z)) - from, 360);
  const bool models_form = std::abs(apart) > 45 && std::abs(apart) < 110;
  if (!is_usual || models_form || scene.world().source().camera == camera) return sun;
  constexpr ViewAngles kFromTheSide{62, 40};
  const Camera light = angled_camera({from + kFromTheSide.azimuth, kFromTheSide.elevation});
  return glm::normalize(light.eye - light.target);
}

}  // namespace cairn
