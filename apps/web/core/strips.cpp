#include "strips.hpp"

#include "view/ray_generator.hpp"

namespace cairn::web {

void StripRenderer::start_view(const Scene& scene, RenderOptions options) {
  // Only drawing a whole frame resets the tiers and ages the cache, so draw the smallest one. Any error shows again in
  // a strip.
  options.size = {1, 1};
  options.color = false;
  options.depth = true;
  Frame speck;
  std::ignore = renderer_.draw(scene, options, speck);
}

Result<const Frame*> StripRenderer::draw(const Scene& scene, RenderOptions options, int left, int right) {
  CAIRN_TRY(check_view(options.camera.value_or(Camera{}), options.size));
  // An area counts only if the frame has its size already.
  const auto fit = [&](auto& raster) {
    raster.size = options.size;
    raster.pixels.resize(static_cast<std::size_t>(options.size.width) * options.size.height);
  };
  fit(frame_.image);
  if (options.depth) fit(frame_.depth);
  options.area = Area{left, 0, right, options.size.height};
  CAIRN_TRY(renderer_.draw(scene, options, frame_));
  return &frame_;
}

}  // namespace cairn::web
