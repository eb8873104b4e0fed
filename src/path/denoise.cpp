#include "path/denoise.hpp"

#include "base/parallel.hpp"
#include "path/color.hpp"
#include "path/denoise_tile.hpp"

namespace cairn::paths {
namespace {

constexpr int kDenoiseTileSize = 256;

/// Below this albedo a pixel counts for less. The sun behind black glass is faint, but without the albedo it is not.
constexpr float kDarkAlbedo = 0.05f;
constexpr int kBorder = DenoiseTile::kBorder;

class TileDenoiser {
 public:
  TileDenoiser(Film& film, const PathCamera& camera, Area area) : film_(film), camera_(camera), area_(area) {
    tile_.width = area.right - area.left + 2 * kBorder;
    tile_.height = area.bottom - area.top + 2 * kBorder;
  }

  void run(uint layer) {
    if (!load(layer)) return;
    filter_tile(tile_, spare_);
    for (int y = area_.top; y < area_.bottom; ++y) {
      for (int x = area_.left; x < area_.right; ++x) {
        const std::size_t at = place(x, y);
        if (tile_.samples[at] == 0) continue;
        Film::Pixel& pixel = film_.pixels()[film_.index(x, y)];
        const auto& irradiance = tile_.signal.irradiance;
        const vec3 albedo = film_.layer(film_.index(x, y), layer).albedo_and_share();
        pixel.seen += as_seen(vec3(irradiance[0][at], irradiance[1][at], irradiance[2][at]) * albedo, layer) *
                      (layered_samples(pixel) / static_cast<float>(pixel.samples));
      }
    }
  }

 private:
  static float layered_samples(const Film::Pixel& pixel) {
    return static_cast<float>(std::min(pixel.samples, Film::kMostLayeredSamples));
  }

  std::size_t place(int x, int y) const {
    return static_cast<std::size_t>(y - area_.top + kBorder) * tile_.width + (x - area_.left + kBorder);
  }

  /// Returns whether the layer has any samples there.
  bool load(uint number) {
    const auto clear = [&](std::vector<float>& plane) {
      plane.assign(static_cast<std::size_t>(tile_.width) * (tile_.height + 1), 0);
    };
    for (DenoiseTile::Signal* signal : {&tile_.signal, &spare_}) {
      std::ranges::for_each(signal->irradiance, clear);
      clear(signal->variance);
    }
    std::ranges::for_each(tile_.normal, clear);
    std::ranges::for_each(tile_.color, clear);
    for (std::vector<float>* plane : {&tile_.samples, &tile_.weight, &tile_.plane, &tile_.sharpness}) clear(*plane);

    bool any = false;
    const float pixel_size = glm::length(camera_.right);
    for (int y = std::max(area_.top - kBorder, 0); y < std::min(area_.bottom + kBorder, film_.size().height); ++y) {
      for (int x = std::max(area_.left - kBorder, 0); x < std::min(area_.right + kBorder, film_.size().width); ++x) {
        const Film::Layer& layer = film_.layer(film_.index(x, y), number);
        if (!layer.is_present()) continue;
        any = true;
        const Film::Pixel& pixel = film_.pixels()[film_.index(x, y)];
        const vec4 light = layer.light_and_square();
        const vec4 albedo = layer.albedo_and_share();
        const vec3 irradiance = layer.irradiance();
        const float all_shares = layer.guides != 0 ? static_cast<float>(layer.guides) / 255.0f : albedo.w;
        const std::size_t at = place(x, y);
        for (int i = 0; i < 3; ++i) {
          tile_.signal.irradiance[i][at] = irradiance[i];
          tile_.color[i][at] = std::sqrt(albedo[i] / all_shares);
          tile_.normal[i][at] = layer.unit_normal()[i];
        }
        // A layer that only guides have found takes whatever its neighbours have.
        const float square = mean_of(irradiance) * mean_of(irradiance);
        tile_.signal.variance[at] = albedo.w > 0 ? std::max(light.w / albedo.w - square, 0.0f) : 1e3f * (square + 1);
        tile_.samples[at] = albedo.w > 0 ? std::max(albedo.w * layered_samples(pixel), 1.0f) : DenoiseTile::kNoSamples;
        tile_.weight[at] = tile_.samples[at] * std::min(mean_of(albedo) / all_shares / kDarkAlbedo, 1.0f);
        tile_.plane[at] = layer.plane;
        tile_.sharpness[at] = 1 / (pixel_size * (camera_.parallel != 0 ? 1 : std::max(pixel.distance, 1e-3f)));
      }
    }
    return any;
  }

  Film& film_;
  const PathCamera& camera_;
  Area area_;
  DenoiseTile tile_;
  DenoiseTile::Signal spare_;
};

}  // namespace

Result<void> denoise(Film& film, const PathCamera& camera) {
  const glm::ivec2 size(film.size().width, film.size().height);
  const glm::ivec2 tiles = (size + kDenoiseTileSize - 1) / kDenoiseTileSize;
  return parallel_for(static_cast<std::size_t>(tiles.x) * tiles.y, [&](std::size_t i) -> Result<void> {
    const glm::ivec2 first = kDenoiseTileSize * glm::ivec2(i % tiles.x, i / tiles.x);
    const glm::ivec2 end = glm::min(first + kDenoiseTileSize, size);
    TileDenoiser denoiser(film, camera, {first.x, first.y, end.x, end.y});
    for (uint layer = 0; layer < film.layer_count(); ++layer) denoiser.run(layer);
    return {};
  });
}

}  // namespace cairn::paths
