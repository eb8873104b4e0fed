#pragma once

#include <glm/vec2.hpp>
#include <memory>

#include "path/film.hpp"
#include "path/tracer.hpp"

namespace cairn::paths {

/// Some samples of each pixel of a rectangle.
struct PixelBatch {
  glm::ivec2 first{};
  glm::ivec2 size{};
  int stride = 1;  ///< The step from one pixel to the next.
  uint first_sample = 0;
  uint samples = 1;
  std::span<const uint> chosen{};  ///< If not empty, only the pixels with these numbers are traced.
};

/// A point at which a path scatters.
struct Vertex {
  vec3 point{};
  uint side = 0;
};

/// Asks whether a point sees a random lamp under a node of the lamps' tree. For the node 0, it asks about the sun or
/// the sky.
struct Probe {
  Vertex from{};
  uint node = 0;
};

/// One thread's path tracer. It takes thousands of paths through each step together, with SIMD.
class Wavefront {
 public:
  /// Both scenes must outlive it. `scene` may change between calls.
  static std::unique_ptr<Wavefront> make(const PathScene& scene, const TracedScene& traced);

  virtual ~Wavefront() = default;

  /// Adds the batch's samples to `sums`, which has those of each pixel in turn, row by row.
  virtual Result<void> trace(const PixelBatch& batch, std::span<vec4> sums) = 0;

  /// Appends the points at which the batch's paths scatter.
  virtual Result<void> find_vertices(const PixelBatch& batch, std::vector<Vertex>& vertices) = 0;

  /// Sets each of `seen` to 1 or 0. `seed` chooses the random numbers.
  virtual Result<void> probe(std::span<const Probe> probes, uint seed, std::span<std::uint8_t> seen) = 0;

  virtual Tracer& tracer() = 0;
};

}  // namespace cairn::paths
