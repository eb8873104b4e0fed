#include "path/film.hpp"

namespace cairn::paths {
namespace {

/// `kept` is the weight of the old means, and `scale` that of the new sums.
void add_to_layer(Film::Layer& layer, const vec4* sums, float kept, float scale) {
  const float count = sums[2].w;
  const vec4 light = layer.light_and_square() * kept + sums[0] * scale;
  const vec4 albedo = layer.albedo_and_share() * kept + vec4(vec3(sums[1]), count) * scale;
  for (int i = 0; i < 4; ++i) {
    layer.means[i] = ShortFloat(light[i]);
    layer.means[4 + i] = ShortFloat(albedo[i]);
  }
  if (count == 0) return;
  const float share = count * scale / albedo.w;
  layer.plane = glm::mix(layer.plane, sums[1].w / count, share);
  const vec3 normal = glm::mix(layer.unit_normal(), vec3(sums[2]) / count, share) * 127.0f;
  for (int axis = 0; axis < 3; ++axis)
    layer.normal[axis] = static_cast<std::int8_t>(static_cast<int>(normal[axis] + 128.5f) - 128);
}

}  // namespace

Film::Film(Size size, uint layers, bool denoised)
    : size_(size),
      layer_count_(layers),
      denoised_(denoised),
      pixels_(static_cast<std::size_t>(size.width) * size.height),
      layers_(pixels_.size() * layers) {}

void Film::add(Area area, std::span<const vec4> sums, uint samples) {
  const vec4* next = sums.data();
  for (int y = area.top; y < area.bottom; ++y) {
    for (int x = area.left; x < area.right; ++x, next += sums_per_pixel(layer_count_))
      add_pixel(index(x, y), next, samples);
  }
}

void Film::add_pixel(std::size_t index, const vec4* sums, uint samples) {
  Pixel& pixel = pixels_[index];
  const bool is_layered = pixel.samples < kMostLayeredSamples;
  pixel.samples += samples;
  const float scale = 1 / static_cast<float>(pixel.samples);
  const float share = static_cast<float>(samples) * scale;
  vec4 seen = sums[0];
  for (uint number = 0; number < layer_count_; ++number) {
    const vec4* own = sums + kFirstLayerSum + std::size_t{kLayerSums} * number;
    Layer& layer = layers_[index * layer_count_ + number];
    if (is_layered && (own[2].w > 0 || layer.means.back().value() > 0)) add_to_layer(layer, own, 1 - share, scale);
    if (!is_layered || !denoised_) seen += as_seen(own[0], number);
  }
  pixel.seen += (seen - pixel.seen * static_cast<float>(samples)) * scale;
  if (layer_count_ != 0 && sums[1].y > 0)
    pixel.distance = glm::mix(pixel.distance, sums[1].x / sums[1].y, pixel.distance > 0 ? share : 1);
}

}  // namespace cairn::paths
