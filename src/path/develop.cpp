#include "path/develop.hpp"

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "path/bloom.hpp"
#include "path/color.hpp"
#include "path/defocus.hpp"
#include "path/denoise.hpp"
#include "view/frame_plan.hpp"

namespace cairn::paths {
namespace {

constexpr float kKnee = 0.6f;

float rolled_off(float value) {
  return value <= kKnee ? value : 1 - (1 - kKnee) * (1 - kKnee) / (value + 1 - 2 * kKnee);
}

/// Encodes with a dither, from -0.5 to 0.5, that keeps bands out of the sky. It is too weak to change an exact colour.
std::uint8_t dithered(float linear, float dither) {
  const std::uint8_t nearest = to_srgb(linear);
  const auto toward = static_cast<std::uint8_t>(std::clamp(nearest + (dither < 0 ? -1 : 1), 0, 255));
  return to_srgb(linear + 0.85f * std::abs(dither) * (to_linear(toward) - to_linear(nearest)));
}

Pixel encoded(vec3 color, float alpha, int x, int y) {
  // This is Roberts's R2 sequence, which has no low frequencies.
  const float dither =
      static_cast<float>((static_cast<uint>(x) * 0xC13FA9A9u + static_cast<uint>(y) * 0x91E10DA5u) >> 8) * 0x1p-24f -
      0.5f;
  return {dithered(color.r, dither), dithered(color.g, dither), dithered(color.b, dither),
          static_cast<std::uint8_t>(std::lround(alpha * 255))};
}

void write_layers(const Film& film, bool wanted, Frame& frame) {
  Radiance* const albedos = resized(frame.albedo, film.size(), wanted);
  vec3* const normals = resized(frame.normal, film.size(), wanted);
  for (std::size_t i = 0; wanted && i < film.pixels().size(); ++i) {
    vec3 albedo(0);
    normals[i] = vec3(0);
    for (uint number = 0; number < kFaceLayers; ++number) {
      const Film::Layer& layer = film.layer(i, number);
      albedo += vec3(layer.albedo_and_share());
      normals[i] += layer.unit_normal() * layer.albedo_and_share().w;
    }
    albedos[i] = std::bit_cast<Radiance>(albedo);
  }
}

class Developer {
 public:
  Developer(const Film& film, const RenderOptions& options, Frame& frame)
      : film_(film),
        transparent_(options.transparent),
        gain_(static_cast<float>(std::exp2(options.exposure))),
        background_(linear_color(options.background.value_or(Color{}))),
        bloom_(film, gain_, static_cast<float>(options.path.bloom)),
        pixels_(resized(frame.image, film.size(), true)),
        radiances_(resized(frame.radiance, film.size(), options.radiance)),
        alphas_(resized(frame.alpha, film.size(), options.radiance && options.transparent)) {}

  void write(int x, int y) const {
    const std::size_t i = film_.index(x, y);
    const vec4 seen = film_.pixels()[i].seen;
    const vec3 light = seen;
    // What is left of the alpha after rounding is none.
    const float alpha = seen.w > 0.9995f ? 0 : std::min(1 - seen.w, 1.0f);
    if (radiances_ != nullptr)
      radiances_[i] = std::bit_cast<Radiance>(transparent_ ? light : light + background_ * seen.w);
    if (alphas_ != nullptr) alphas_[i] = alpha;

    const vec3 glow = bloom_.at(x, y);
    const vec3 color = alpha > 0 ? tone_map(light * (gain_ / alpha) + glow) : vec3(0);
    // The background keeps its exact colour, but for the glow.
    pixels_[i] = transparent_
                     ? encoded(color, alpha, x, y)
                     : encoded(glm::mix(background_ + (1.0f - background_) * tone_map(glow), color, alpha), 1, x, y);
  }

 private:
  const Film& film_;
  bool transparent_;
  float gain_;
  vec3 background_;
  Bloom bloom_;
  Pixel* pixels_;
  Radiance* radiances_;
  float* alphas_;
};

}  // namespace

vec3 tone_map(vec3 radiance) {
  const float peak = peak_of(radiance);
  if (peak <= kKnee) return radiance;
  // Half is the curve on each channel, which turns fire yellow as film does. The other half keeps the hue.
  const float shown = rolled_off(peak);
  const vec3 color =
      0.5f * (vec3(rolled_off(radiance.r), rolled_off(radiance.g), rolled_off(radiance.b)) + radiance * (shown / peak));
  return glm::mix(vec3(shown), color, 1 / (1 + 0.06f * (peak - shown)));
}

Result<void> develop_film(Film film, const PathCamera& camera, const RenderOptions& options, Frame& frame) {
  if (film.denoised()) CAIRN_TRY(denoise(film, camera));
  write_layers(film, options.path.layers, frame);
  film.drop_layers();
  if (film.denoised() && camera.lens > 0) CAIRN_TRY(smooth_defocus(film, camera));
  const Developer developer(film, options, frame);
  return parallel_for(film.size().height, [&](std::size_t y) -> Result<void> {
    for (int x = 0; x < film.size().width; ++x) developer.write(x, static_cast<int>(y));
    return {};
  });
}

}  // namespace cairn::paths
