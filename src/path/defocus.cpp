#include "path/defocus.hpp"

#include "base/error.hpp"
#include "base/parallel.hpp"

namespace cairn::paths {
namespace {

constexpr float kWidestSmoothing = 8;

/// Returns the radius in pixels over which a pixel is smoothed.
float smoothing_of(const Film::Pixel& pixel, glm::ivec2 at, const PathCamera& camera) {
  const float pixel_size = glm::length(camera.right);
  const float slant = camera.parallel != 0 ? 1 : std::hypot(1.0f, pixel_size * glm::length(vec2(at) - camera.centre));
  const float depth = pixel.distance > 0 ? pixel.distance / slant : 1e9f;
  const float confusion =
      camera.lens * std::abs(depth - camera.focus) / camera.focus / (camera.parallel != 0 ? 1 : depth);
  return std::min(1.3f * confusion / std::sqrt(std::sqrt(static_cast<float>(pixel.samples) + 16)), kWidestSmoothing);
}

}  // namespace

Result<void> smooth_defocus(Film& film, const PathCamera& camera) {
  const glm::ivec2 size(film.size().width, film.size().height);
  std::vector<float> radii(film.pixels().size());
  for (std::size_t i = 0; i < radii.size(); ++i)
    radii[i] = smoothing_of(film.pixels()[i], {i % size.x, i / size.x}, camera);

  // Two pixels mix only within both of their radii, so nothing in focus bleeds.
  for (const int axis : {0, 1}) {
    CAIRN_TRY(parallel_for(size[1 - axis], [&](std::size_t line) -> Result<void> {
      const auto index = [&](int i) {
        return axis == 0 ? film.index(i, static_cast<int>(line)) : film.index(static_cast<int>(line), i);
      };
      std::vector<vec4> old(size[axis]);
      for (int i = 0; i < size[axis]; ++i) old[i] = film.pixels()[index(i)].seen;
      for (int i = 0; i < size[axis]; ++i) {
        const float radius = radii[index(i)];
        vec4 sum = old[i];
        float total = 1;
        for (int j = std::max(i - static_cast<int>(radius), 0);
             j <= std::min(i + static_cast<int>(radius), size[axis] - 1); ++j) {
          const float weight =
              j == i ? 0 : std::max(1 - static_cast<float>(std::abs(j - i)) / std::min(radius, radii[index(j)]), 0.0f);
          sum += weight * old[j];
          total += weight;
        }
        film.pixels()[index(i)].seen = sum / total;
      }
      return {};
    }));
  }
  return {};
}

}  // namespace cairn::paths
