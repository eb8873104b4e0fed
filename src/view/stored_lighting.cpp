#include "cairn/render.hpp"

namespace cairn {

void apply_stored_lighting(const Snapshot& world, RenderOptions& options) {
  const std::optional<StoredLighting>& stored = world.source().lighting;
  if (!stored) return;
  options.sky = stored->sky;
  options.sun = stored->sun;
  options.haze = stored->haze;
  options.exposure = stored->exposure;
  options.path.bloom = stored->bloom;
  options.ground = stored->ground;
  options.background = stored->background;
}

}  // namespace cairn
