#pragma once

#include <array>
#include <bit>
#include <span>
#include <vector>

#include "cairn/image.hpp"
#include "path/path_layout-glsl.hpp"

namespace cairn::paths {

/// Returns how many sums a pixel has.
inline uint sums_per_pixel(uint layers) { return layers == 0 ? 1 : kFirstLayerSum + kLayerSums * layers; }

/// A number from 2^-32 to 2^32, or 0, with a mantissa of ten bits.
class ShortFloat {
 public:
  ShortFloat() = default;
  explicit ShortFloat(float value) {
    const auto bits = static_cast<std::int32_t>((std::bit_cast<uint>(value) & 0x7FFFFFFF) + 0x1000) >> 13;
    bits_ = static_cast<std::uint16_t>(std::min(std::max(bits - kBias, 0), 0xFFFF));
  }

  float value() const { return bits_ == 0 ? 0 : std::bit_cast<float>((bits_ + kBias) << 13); }

 private:
  static constexpr std::int32_t kBias = (127 - 32) << 10;

  std::uint16_t bits_ = 0;
};

/// The running means of an image's samples. Threads may add to different pixels at once.
class Film {
 public:
  /// Later samples go straight to `Pixel::seen`, so the denoiser's share of an image fades as it converges.
  static constexpr uint kMostLayeredSamples = 4096;

  struct Pixel {
    vec4 seen{};  ///< The light that is not left to the denoiser, and the share of the background.
    uint samples = 0;
    float distance = 0;  ///< The mean over the samples that have a layer.
  };

  /// Holds means over all of a pixel's layered samples, in which those of other layers count as 0.
  struct Layer {
    vec4 light_and_square() const { return values(0); }
    vec4 albedo_and_share() const { return values(4); }
    /// Returns the light without the albedo. A channel that has next to none of that takes after the others.
    vec3 irradiance() const;
    bool is_present() const { return means[4].value() + means[5].value() + means[6].value() > 0; }
    vec3 unit_normal() const { return vec3(normal[0], normal[1], normal[2]) / 127.0f; }
    vec4 values(int first) const {
      return {means[first].value(), means[first + 1].value(), means[first + 2].value(), means[first + 3].value()};
    }

    std::array<ShortFloat, 8> means{};
    float plane = 0;  ///< These two are means over the layer's own samples.
    std::array<std::int8_t, 3> normal{};
    std::uint8_t guides = 0;  ///< How many of the samples that only guide it has.
  };

  /// Without `denoised`, the layers are only for their albedo and normals, and all light is in `Pixel::seen`.
  Film(Size size, uint layers, bool denoised);

  Size size() const { return size_; }
  uint layer_count() const { return layer_count_; }
  bool denoised() const { return denoised_; }

  std::size_t index(int x, int y) const { return static_cast<std::size_t>(y) * size_.width + x; }
  std::span<Pixel> pixels() { return pixels_; }
  std::span<const Pixel> pixels() const { return pixels_; }
  const Layer& layer(std::size_t pixel, uint number) const { return layers_[pixel * layer_count_ + number]; }

  /// `sums` has those of `samples` samples, for each pixel of `area` in turn. The samples must not straddle
  /// `kMostLayeredSamples`.
  void add(Area area, std::span<const vec4> sums, uint samples);

  /// Marks the pixels that differ from a neighbour in what the denoiser leaves as it is. Only they are refined.
  void find_edges();
  bool is_edge(int x, int y) const { return edges_[index(x, y)] != 0; }

  /// Takes the albedo, the geometry and the light that is seen directly from `sums`, which are of samples that only
  /// guide. Those must include the samples so far. Each layer keeps its irradiance.
  void refine(Area area, std::span<const vec4> sums, uint samples);

  void drop_layers() { layers_ = std::vector<Layer>(); }

 private:
  void add_pixel(std::size_t index, const vec4* sums, uint samples);
  bool differ(std::size_t first, std::size_t second) const;
  void refine_pixel(std::size_t index, const vec4* sums, uint samples);

  Size size_;
  uint layer_count_;
  bool denoised_;
  std::vector<Pixel> pixels_;
  std::vector<Layer> layers_;
  std::vector<std::uint8_t> edges_;
};

/// Returns what the light of a layer adds to `Film::Pixel::seen`.
inline vec4 as_seen(vec3 light, uint layer) { return layer == kCatcherLayer ? vec4(0, 0, 0, light.g) : vec4(light, 0); }

}  // namespace cairn::paths
