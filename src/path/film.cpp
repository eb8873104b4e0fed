#include "path/film.hpp"

#include "path/color.hpp"

namespace cairn::paths {
namespace {

void set_means(Film::Layer& layer, vec4 light, vec4 albedo) {
  for (int i = 0; i < 4; ++i) {
    layer.means[i] = ShortFloat(light[i]);
    layer.means[4 + i] = ShortFloat(albedo[i]);
  }
}

/// Moves a layer's plane and normal by `share` toward those of some samples.
void blend_geometry(Film::Layer& layer, const vec4* sums, float share) {
  layer.plane = glm::mix(layer.plane, sums[1].w / sums[2].w, share);
  const vec3 normal = glm::mix(layer.unit_normal(), vec3(sums[2]) / sums[2].w, share) * 127.0f;
  for (int axis = 0; axis < 3; ++axis)
    layer.normal[axis] = static_cast<std::int8_t>(static_cast<int>(normal[axis] + 128.5f) - 128);
}

/// `kept` is the weight of the old means, and `scale` that of the new sums.
void add_to_layer(Film::Layer& layer, const vec4* sums, float kept, float scale) {
  const float count = sums[2].w;
  const vec4 albedo = layer.albedo_and_share() * kept + vec4(vec3(sums[1]), count) * scale;
  set_means(layer, layer.light_and_square() * kept + sums[0] * scale, albedo);
  if (count > 0) blend_geometry(layer, sums, count * scale / albedo.w);
}

}  // namespace

vec3 Film::Layer::irradiance() const {
  constexpr float kTrace = 1e-4f;
  const vec3 light = light_and_square();
  const vec3 albedo = albedo_and_share();
  return (light + kTrace * mean_of(light)) / (albedo + kTrace * mean_of(albedo) + 1e-12f);
}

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

bool Film::differ(std::size_t first, std::size_t second) const {
  const auto apart = [](vec4 a, vec4 b, float least) {
    constexpr float kContrast = 0.05f;
    const vec4 excess = glm::abs(a - b) - kContrast * glm::max(glm::max(a, b), least);
    return std::max({excess.x, excess.y, excess.z, excess.w}) > 0;
  };
  bool found = apart(pixels_[first].seen, pixels_[second].seen, 1e-3f);
  for (uint number = 0; number < layer_count_ && !found; ++number)
    found = apart(layer(first, number).albedo_and_share(), layer(second, number).albedo_and_share(), 0.02f);
  return found;
}

void Film::find_edges() {
  edges_.assign(pixels_.size(), 0);
  const auto compare = [&](std::size_t first, std::size_t second) {
    if ((edges_[first] & edges_[second]) == 0 && differ(first, second)) edges_[first] = edges_[second] = 1;
  };
  for (int y = 0; y < size_.height; ++y) {
    for (int x = 0; x < size_.width; ++x) {
      if (x > 0) compare(index(x, y), index(x - 1, y));
      if (y > 0) compare(index(x, y), index(x, y - 1));
    }
  }
}

void Film::refine(Area area, std::span<const vec4> sums, uint samples) {
  const vec4* next = sums.data();
  for (int y = area.top; y < area.bottom; ++y) {
    for (int x = area.left; x < area.right; ++x, next += sums_per_pixel(layer_count_)) {
      if (is_edge(x, y)) refine_pixel(index(x, y), next, samples);
    }
  }
}

void Film::refine_pixel(std::size_t index, const vec4* sums, uint samples) {
  const float scale = 1 / static_cast<float>(samples);
  pixels_[index].seen = sums[0] * scale;
  if (sums[1].y > 0) pixels_[index].distance = sums[1].x / sums[1].y;
  const std::span layers = std::span(layers_).subspan(index * layer_count_, layer_count_);
  // A layer that no path found starts with the irradiance of the others.
  vec3 all_light(0);
  vec3 all_albedo(1e-3f);
  for (const Layer& layer : layers.first(kFaceLayers)) {
    all_light += vec3(layer.light_and_square());
    all_albedo += vec3(layer.albedo_and_share());
  }
  for (uint number = 0; number < layer_count_; ++number) {
    const vec4* own = sums + kFirstLayerSum + std::size_t{kLayerSums} * number;
    if (own[2].w == 0) continue;
    Layer& layer = layers[number];
    const vec4 light = layer.light_and_square();
    const vec4 old = layer.albedo_and_share();
    const vec3 albedo = vec3(own[1]) * scale;
    // If the paths met only a far darker part of the layer, they say nothing of the rest.
    const bool is_known = mean_of(old) * own[2].w * scale > 0.05f * mean_of(albedo) * old.w;
    const vec3 irradiance = is_known ? layer.irradiance() : all_light / all_albedo;
    set_means(layer, vec4(irradiance * albedo, light.w), vec4(albedo, is_known ? old.w : 0));
    blend_geometry(layer, own, 1);
    layer.guides = static_cast<std::uint8_t>(std::min(255 * own[2].w * scale + 1, 255.0f));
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
