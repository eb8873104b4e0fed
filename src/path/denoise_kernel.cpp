// The denoiser's filter. Highway compiles it for each target and picks one at run time.
//
// It is an edge-avoiding a-trous wavelet filter that is guided by variance, after Schied and others, "Spatiotemporal
// Variance-Guided Filtering", 2017. A neighbour counts if it lies in about the same plane, and its light differs by no
// more than noise explains. Opposite neighbours are weighed in pairs. A filter that leans to one side would flatten the
// shade in every corner.

#include <utility>

#include "path/denoise_tile.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "path/denoise_kernel.cpp"
#include <hwy/foreach_target.h>

#include "path/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cairn::paths::HWY_NAMESPACE {
namespace {

struct Round {
  float noise_tolerance;  ///< In variances.
  float color_weight;
  float lean;  ///< How much of its weight a neighbour keeps where the opposite one is on another surface.
};

constexpr std::array<Round, DenoiseTile::kRounds> kRounds{
    {{3.6f, 120, 0.35f}, {2.8f, 600, 0.5f}, {2.2f, 3000, 0.7f}, {1.8f, 3000, 0.9f}}};

/// The same for an opposite neighbour whose light differs.
constexpr float kLightLean = 0.25f;

/// The pixel's own noise has shaped its weights, so it counts less than those beside it.
constexpr float kCentreWeight = 0.2f;
constexpr std::array<float, 5> kTapWeights{0.0625f, 0.444f, 1, 0.444f, 0.0625f};

/// Steps and patterns are often lit alike, so another plane or colour only lowers the weight, by up to e to these
/// powers.
constexpr float kOtherPlane = 1.6f;
constexpr float kOtherColor = 1.3f;
constexpr float kTurnWeight = 8;

/// The differences between neighbouring pixels tell as much of the variance as this many samples.
constexpr float kNeighborEvidence = 24;

HWY_INLINE Real read(const std::vector<float>& plane, std::ptrdiff_t at) {
  return Real(hn::LoadU(kFloats, plane.data() + at));
}
HWY_INLINE void write(Real value, std::vector<float>& plane, std::ptrdiff_t at) {
  hn::StoreU(value.lanes, kFloats, plane.data() + at);
}
HWY_INLINE Real3 read(const std::array<std::vector<float>, 3>& planes, std::ptrdiff_t at) {
  return {read(planes[0], at), read(planes[1], at), read(planes[2], at)};
}

/// Is close to exp(-x), and is 0 from 8 on.
HWY_INLINE Real falloff(Real x) {
  Real share = max(fma(x, -0.125f, 1.0f), 0.0f);
  share = select(share > 0.05f, share * share, 0.0f);
  share = share * share;
  return share * share;
}

/// A vector of pixels, as the middle of the filter.
class Centre {
 public:
  HWY_INLINE Centre(const DenoiseTile& tile, std::ptrdiff_t at, float color_weight)
      : tile_(tile),
        plane_(read(tile.plane, at)),
        sharpness_(read(tile.sharpness, at)),
        normal_(read(tile.normal, at)),
        color_(read(tile.color, at)),
        color_weight_(color_weight) {}

  /// Returns how alike the surfaces of other pixels are, from 0 to 1.
  HWY_INLINE Real likeness(std::ptrdiff_t at) const {
    const Real offset = (read(tile_.plane, at) - plane_) * sharpness_;
    const Real3 turn = read(tile_.normal, at) - normal_;
    const Real3 change = read(tile_.color, at) - color_;
    return falloff(min(offset * offset, kOtherPlane) + kTurnWeight * dot(turn, turn) +
                   min(color_weight_ * dot(change, change), kOtherColor));
  }

 private:
  const DenoiseTile& tile_;
  Real plane_;
  Real sharpness_;
  Real3 normal_;
  Real3 color_;
  float color_weight_;
};

/// Calls `filter` for the vectors that have the layer, within `reach` of the tile's inside.
template <typename Filter>
HWY_INLINE void for_each_vector(const DenoiseTile& tile, int reach, const Filter& filter) {
  const int first = DenoiseTile::kBorder - reach;
  for (int y = first; y < tile.height - first; ++y) {
    for (int x = first; x < tile.width - first; x += kLanes) {
      const std::ptrdiff_t at = std::ptrdiff_t{y} * tile.width + x;
      if (any_lane(read(tile.samples, at) > 0.0f)) filter(at);
    }
  }
}

/// Turns the variance of one sample into that of the pixel's mean. A pixel has too few samples to tell its own.
HWY_INLINE void pool_variance(const DenoiseTile& tile, std::ptrdiff_t at, std::vector<float>& pooled) {
  const Centre centre(tile, at, 0);
  const Real3 own = read(tile.signal.irradiance, at);
  const Real own_samples = max(read(tile.samples, at), 1.0f);
  Real within = 0.0f;
  Real degrees = 0.0f;
  Real between = 0.0f;
  Real neighbors = 1e-6f;
  for (int tap = 0; tap < 9; ++tap) {
    const std::ptrdiff_t other = at + std::ptrdiff_t{tap / 3 - 1} * tile.width + (tap % 3 - 1);
    const Real samples = read(tile.samples, other);
    const Real weight = select(samples > DenoiseTile::kNoSamples, centre.likeness(other), 0.0f);
    const Real3 difference = read(tile.signal.irradiance, other) - own;
    within = fma(weight * samples, read(tile.signal.variance, other), within);
    degrees = fma(weight, samples - 1.0f, degrees);
    between =
        fma(weight * samples * own_samples / (samples + own_samples), dot(difference, difference) * 0.4f, between);
    neighbors = neighbors + weight;
  }
  const Real shared = (within + kNeighborEvidence * between / neighbors) / (degrees + kNeighborEvidence);
  // A firefly keeps some of its own variance, so that its light is spread and not lost.
  const Real measured = read(tile.signal.variance, at);
  const Real variance = 0.5f * (shared + max(shared, measured)) / own_samples;
  write(select(read(tile.samples, at) > DenoiseTile::kNoSamples, variance, measured), pooled, at);
}

HWY_INLINE void filter_pixels(const DenoiseTile& tile, std::ptrdiff_t at, int number, DenoiseTile::Signal& filtered) {
  const Round& round = kRounds[number];
  const DenoiseTile::Signal& signal = tile.signal;
  const Centre centre(tile, at, round.color_weight);
  const Real3 own = read(signal.irradiance, at);
  const Real own_variance = read(signal.variance, at) + 1e-7f * dot(own, own) + 1e-24f;
  Real total = fma(read(tile.weight, at), kCentreWeight, 1e-12f);
  Real3 sum = own * total;
  Real variance = total * total * read(signal.variance, at);
  for (int tap = 0; tap < 12; ++tap) {
    const std::ptrdiff_t offset = (std::ptrdiff_t{tap / 5 - 2} * tile.width + (tap % 5 - 2)) * (1 << number);
    const std::array pair{at + offset, at - offset};
    std::array<Real, 2> by_surface;
    std::array<Real, 2> by_light;
    for (int side = 0; side < 2; ++side) {
      const Real3 difference = read(signal.irradiance, pair[side]) - own;
      by_surface[side] = centre.likeness(pair[side]) * read(tile.weight, pair[side]);
      by_light[side] = falloff(dot(difference, difference) /
                               ((own_variance + read(signal.variance, pair[side])) * (3 * round.noise_tolerance)));
    }
    for (int side = 0; side < 2; ++side) {
      const Real weight = mix(min(by_surface[0], by_surface[1]), by_surface[side], round.lean) *
                          mix(min(by_light[0], by_light[1]), by_light[side], kLightLean) *
                          (kTapWeights[tap % 5] * kTapWeights[tap / 5]);
      sum = sum + read(signal.irradiance, pair[side]) * weight;
      variance = fma(weight * weight, read(signal.variance, pair[side]), variance);
      total = total + weight;
    }
  }
  const Real scale = 1.0f / total;
  write(sum.x * scale, filtered.irradiance[0], at);
  write(sum.y * scale, filtered.irradiance[1], at);
  write(sum.z * scale, filtered.irradiance[2], at);
  write(variance * scale * scale, filtered.variance, at);
}

}  // namespace

void filter_layer(DenoiseTile& tile, DenoiseTile::Signal& spare) {
  int reach = 2 * ((1 << DenoiseTile::kRounds) - 1);
  for_each_vector(tile, reach, [&](std::ptrdiff_t at) HWY_ATTR { pool_variance(tile, at, spare.variance); });
  std::swap(tile.signal.variance, spare.variance);
  for (int round = 0; round < DenoiseTile::kRounds; ++round) {
    reach -= 2 << round;
    for_each_vector(tile, reach, [&](std::ptrdiff_t at) HWY_ATTR { filter_pixels(tile, at, round, spare); });
    std::swap(tile.signal, spare);
  }
}

}  // namespace cairn::paths::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cairn::paths {

HWY_EXPORT(filter_layer);

void filter_tile(DenoiseTile& tile, DenoiseTile::Signal& spare) { HWY_DYNAMIC_DISPATCH(filter_layer)(tile, spare); }

}  // namespace cairn::paths
#endif
