#include "formats/common/quantize.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <glm/mat3x3.hpp>
#include <glm/matrix.hpp>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "base/srgb.hpp"

namespace cairn {
namespace {

// Björn Ottosson's Oklab: from linear sRGB to cone responses, and from their cube roots. Each is written row by row, so
// vectors multiply from the left.
constexpr glm::mat3 kToCones(0.4122214708f, 0.5363325363f, 0.0514459929f, 0.2119034982f, 0.6806995451f, 0.1073969566f,
                             0.0883024619f, 0.2817188376f, 0.6299787005f);
constexpr glm::mat3 kToOklab(0.2104542553f, 0.7936177850f, -0.0040720468f, 1.9779984951f, -2.4285922050f, 0.4505937099f,
                             0.0259040371f, 0.7827717662f, -0.8086757660f);

constexpr std::size_t kSwatchAxes = 5;
using SwatchPoint = std::array<float, kSwatchAxes>;

struct WeightedPoint {
  SwatchPoint at;
  double weight;
};

SwatchPoint point_of(const Swatch& swatch) {
  const auto [r, g, b] = swatch.color;
  const glm::vec3 cones = glm::vec3(to_linear(r), to_linear(g), to_linear(b)) * kToCones;
  const glm::vec3 lab = glm::vec3(std::cbrt(cones.x), std::cbrt(cones.y), std::cbrt(cones.z)) * kToOklab;
  return {lab.x, lab.y, lab.z, swatch.opacity, swatch.emission};
}

Swatch swatch_at(const SwatchPoint& point) {
  const glm::vec3 roots = glm::vec3(point[0], point[1], point[2]) * glm::inverse(kToOklab);
  const glm::vec3 light = (roots * roots * roots) * glm::inverse(kToCones);
  // Round these, so that a trace of glass or glow does not make many plain voxels translucent or emissive.
  const auto coarse = [](float value) { return std::round(value * 64) / 64; };
  return {{to_srgb(light.r), to_srgb(light.g), to_srgb(light.b)}, coarse(point[3]), coarse(point[4])};
}

struct Moments {
  void add(const WeightedPoint& point) {
    weight += point.weight;
    for (std::size_t axis = 0; axis < kSwatchAxes; ++axis) {
      const auto value = static_cast<double>(point.at[axis]);
      sums[axis] += point.weight * value;
      squares[axis] += point.weight * value * value;
    }
  }
  double error(std::size_t axis) const { return squares[axis] - sums[axis] * sums[axis] / weight; }
  SwatchPoint mean() const {
    SwatchPoint point{};
    for (std::size_t axis = 0; axis < kSwatchAxes; ++axis) point[axis] = static_cast<float>(sums[axis] / weight);
    return point;
  }

  double weight = 0;
  std::array<double, kSwatchAxes> sums{};
  std::array<double, kSwatchAxes> squares{};
};

struct Cluster {
  explicit Cluster(std::span<WeightedPoint> own) : points(own) {
    Moments moments;
    for (const WeightedPoint& point : points) moments.add(point);
    mean = moments.mean();
    for (std::size_t other = 1; other < kSwatchAxes; ++other) {
      if (moments.error(other) > moments.error(axis)) axis = other;
    }
    error = moments.error(axis);
  }

  std::span<WeightedPoint> points;
  SwatchPoint mean{};
  std::size_t axis = 0;  ///< The axis with the largest squared error.
  double error = 0;      ///< The squared error along that axis.
};

/// Repeatedly splits the cluster with the largest squared error, at its mean. It is a variance-based form of median
/// cut.
std::vector<Swatch> split_into(std::span<WeightedPoint> points, std::size_t count) {
  std::vector<Cluster> clusters{Cluster(points)};
  while (clusters.size() < count) {
    Cluster& worst = *std::ranges::max_element(clusters, {}, &Cluster::error);
    if (worst.error < 0) break;
    const std::span<WeightedPoint> upper = std::ranges::partition(
        worst.points, [&](const WeightedPoint& point) { return point.at[worst.axis] < worst.mean[worst.axis]; });
    if (upper.empty() || upper.size() == worst.points.size()) {
      worst.error = -1;
      continue;
    }
    worst = Cluster(worst.points.first(worst.points.size() - upper.size()));
    clusters.emplace_back(upper);
  }
  std::vector<Swatch> palette(clusters.size());
  std::ranges::transform(clusters, palette.begin(), [](const Cluster& cluster) { return swatch_at(cluster.mean); });
  return palette;
}

}  // namespace

Result<std::vector<std::uint8_t>> nearest_swatches(std::span<const Swatch> all, std::span<const Swatch> palette) {
  constexpr std::size_t kBatch = 4096;
  std::array<std::array<float, 256>, kSwatchAxes> entries{};
  for (std::size_t entry = 0; entry < palette.size(); ++entry) {
    const SwatchPoint point = point_of(palette[entry]);
    for (std::size_t axis = 0; axis < kSwatchAxes; ++axis) entries[axis][entry] = point[axis];
  }
  std::vector<std::uint8_t> nearest(all.size());
  CAIRN_TRY(parallel_for((all.size() + kBatch - 1) / kBatch, [&](std::size_t batch) -> Result<void> {
    for (std::size_t i = batch * kBatch; i < std::min(all.size(), (batch + 1) * kBatch); ++i) {
      const SwatchPoint point = point_of(all[i]);
      // Non-negative floats sort like their bits. With the index in the lowest byte, the search is one vector minimum.
      std::int32_t least = std::numeric_limits<std::int32_t>::max();
      for (std::int32_t entry = 0; entry < std::ssize(palette); ++entry) {
        float distance = 0;
        for (std::size_t axis = 0; axis < kSwatchAxes; ++axis) {
          distance += (entries[axis][entry] - point[axis]) * (entries[axis][entry] - point[axis]);
        }
        least = std::min(least, (std::bit_cast<std::int32_t>(distance) & ~0xFF) | entry);
      }
      nearest[i] = static_cast<std::uint8_t>(least);
    }
    return {};
  }));
  return nearest;
}

Result<std::vector<Swatch>> quantize(std::span<const Swatch> all, std::size_t count) {
  constexpr int kRounds = 3;
  if (all.empty() || count == 0) return std::vector<Swatch>{};
  std::vector<WeightedPoint> points(all.size());
  std::ranges::transform(all, points.begin(),
                         [](const Swatch& one) { return WeightedPoint{point_of(one), one.weight}; });
  std::vector<Swatch> palette = split_into(points, count);
  for (int round = 0; round < kRounds; ++round) {
    CAIRN_ASSIGN(const std::vector<std::uint8_t> nearest, nearest_swatches(all, palette));
    std::vector<Moments> members(palette.size());
    for (std::size_t i = 0; i < all.size(); ++i) members[nearest[i]].add({point_of(all[i]), all[i].weight});
    for (std::size_t entry = 0; entry < palette.size(); ++entry) {
      if (members[entry].weight > 0) palette[entry] = swatch_at(members[entry].mean());
    }
  }
  return palette;
}

}  // namespace cairn
