// The denoiser's filter. Highway compiles it for each target and picks one at run time.
//
// It is an edge-avoiding a-trous wavelet filter that is guided by variance, after Schied and others, "Spatiotemporal
// Variance-Guided Filtering", 2017. A neighbour counts if it lies in about the same plane, and its light differs by no
// more than noise explains.

#include <cmath>
#include <cstdlib>
#include <utility>

#include "path/denoise_tile.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "path/denoise_kernel.cpp"
#include <hwy/foreach_target.h>

#include "path/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cairn::paths::HWY_NAMESPACE {
namespace {

float tune(const char* name, float usual) {
  const char* text = std::getenv(name);
  return text ? static_cast<float>(std::atof(text)) : usual;
}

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
  HWY_INLINE Centre(const DenoiseTile& tile, std::ptrdiff_t at, float plane_tolerance)
      : tile_(tile),
        plane_(read(tile.plane, at)),
        normal_(read(tile.normal, at)),
        sharpness_(read(tile.sharpness, at) * (1 / plane_tolerance)) {}

  HWY_INLINE Real distance_to(std::ptrdiff_t at) const {
    const Real offset = (read(tile_.plane, at) - plane_) * sharpness_;
    const Real3 turn = read(tile_.normal, at) - normal_;
    return fma(offset, offset, 8.0f * dot(turn, turn));
  }

 private:
  const DenoiseTile& tile_;
  Real plane_;
  Real3 normal_;
  Real sharpness_;
};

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

void pool_variance(DenoiseTile& tile, std::vector<float>& spare, int reach) {
  const float between = tune("BETWEEN", 1), own_share = tune("OWN", 0.3f), tolerance = tune("PLANE", 2);
  const int radius = static_cast<int>(tune("POOL", 1));
  for_each_vector(tile, reach, [&](std::ptrdiff_t at) HWY_ATTR {
    const Centre centre(tile, at, tolerance);
    const Real3 own = read(tile.signal.irradiance, at);
    const Real own_samples = max(read(tile.samples, at), 1.0f);
    Real squares = 0.0f;
    Real degrees = 1e-6f;
    Real apart = 0.0f, count = 1e-6f;
    for (int dy = -radius; dy <= radius; ++dy) {
      for (int dx = -radius; dx <= radius; ++dx) {
        const std::ptrdiff_t other = at + std::ptrdiff_t{dy} * tile.width + dx;
        const Real samples = read(tile.samples, other);
        const Real weight = falloff(centre.distance_to(other));
        squares = fma(weight * select(samples > 0.5f, samples, 0.0f), read(tile.signal.variance, other), squares);
        degrees = fma(weight, max(samples - 1.0f, 0.0f), degrees);
        const Real3 difference = read(tile.signal.irradiance, other) - own;
        const Real present = select(samples > 0.5f, weight, 0.0f);
        apart = fma(present * samples * own_samples / (samples + own_samples), dot(difference, difference) * (1.0f / 3),
                    apart);
        count = count + present;
      }
    }
    // With few samples in each pixel, the differences between pixels tell more.
    const Real prior = between;
    const Real pooled = (squares + prior * apart / count * 1.2f) / (degrees + prior);
    const Real measured = read(tile.signal.variance, at);
    write(select(read(tile.samples, at) > 0.5f, mix(pooled, max(pooled, measured), own_share) / own_samples, measured),
          spare, at);
  });
  std::swap(tile.signal.variance, spare);
}

void filter_round(DenoiseTile& tile, DenoiseTile::Signal& spare, int round, int reach) {
  constexpr std::array<float, 5> kKernel{0.25f, 0.6667f, 1, 0.6667f, 0.25f};
  const int step = 1 << round;
  const float k = tune("K0", 4) * std::pow(tune("KG", 1), static_cast<float>(round)),
              tolerance = tune("PLANE", 2) * std::pow(tune("PG", 1.5f), static_cast<float>(round));
  const float keep = tune("KEEP", 0), cancel = tune("CANCEL", 0),
              patch = round < static_cast<int>(tune("PR", 1)) ? tune("PATCH", 0) : 0, wide = tune("WIDE", 1);
  const DenoiseTile::Signal& signal = tile.signal;
  std::array<float, 5> kernel;
  for (int i = 0; i < 5; ++i) kernel[i] = std::pow(kKernel[i], wide);
  for_each_vector(tile, reach, [&](std::ptrdiff_t at) HWY_ATTR {
    const Centre centre(tile, at, tolerance);
    const Real3 own = read(signal.irradiance, at);
    const Real own_variance = read(signal.variance, at) + 1e-7f * dot(own, own) + 1e-24f;
    Real3 sum(0.0f);
    Real variance = 0.0f;
    Real total = 1e-12f;
    for (int dy = -2; dy <= 2; ++dy) {
      for (int dx = -2; dx <= 2; ++dx) {
        const std::ptrdiff_t other = at + step * (std::ptrdiff_t{dy} * tile.width + dx);
        const Real3 light = read(signal.irradiance, other);
        const Real noise = read(signal.variance, other);
        const Real3 difference = light - own;
        Real apart = dot(difference, difference) / (own_variance + noise);
        if (patch > 0) {
          Real all = 0.0f, n = 1e-6f;
          for (const std::ptrdiff_t o :
               {std::ptrdiff_t{-1}, std::ptrdiff_t{1}, std::ptrdiff_t{-tile.width}, std::ptrdiff_t{tile.width}}) {
            const Real3 d = read(signal.irradiance, other + o) - read(signal.irradiance, at + o);
            const Bool both = read(tile.samples, other + o) * read(tile.samples, at + o) > 0.0f;
            all = all + select(both,
                               dot(d, d) / (read(signal.variance, other + o) + read(signal.variance, at + o) +
                                            1e-7f * dot(own, own) + 1e-24f),
                               0.0f);
            n = n + select(both, 1.0f, 0.0f);
          }
          apart = (apart + patch * all) / (1.0f + patch * n);
        }
        const Real weight = falloff(max(apart * (1.0f / 3) - cancel, 0.0f) * (1 / k) + centre.distance_to(other)) *
                            read(tile.samples, other) * (kernel[dx + 2] * kernel[dy + 2]);
        sum = sum + light * weight;
        variance = fma(weight * weight, noise, variance);
        total = total + weight;
      }
    }
    const Real scale = 1.0f / total;
    write(sum.x * scale, spare.irradiance[0], at);
    write(sum.y * scale, spare.irradiance[1], at);
    write(sum.z * scale, spare.irradiance[2], at);
    write(mix(variance * scale * scale, own_variance, keep), spare.variance, at);
  });
  std::swap(tile.signal, spare);
}

}  // namespace

void filter_layer(DenoiseTile& tile, DenoiseTile::Signal& spare) {
  int reach = 2 * ((1 << DenoiseTile::kRounds) - 1) + 4;
  pool_variance(tile, spare.variance, reach);
  for (int round = 0; round < static_cast<int>(tune("ROUNDS", 4)); ++round) {
    reach -= (2 << round) + 1;
    filter_round(tile, spare, round, reach);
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
