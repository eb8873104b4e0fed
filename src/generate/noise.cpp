#include "generate/noise.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "generate/noise.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cairn::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<float, kNoiseBatch> kFloats;
constexpr hn::RebindToSigned<decltype(kFloats)> kInts;
constexpr hn::RebindToUnsigned<decltype(kFloats)> kWords;

using Floats = hn::Vec<decltype(kFloats)>;
using Words = hn::Vec<decltype(kWords)>;

HWY_INLINE Floats splat(float value) { return hn::Set(kFloats, value); }
HWY_INLINE Words splat(std::uint32_t value) { return hn::Set(kWords, value); }

struct Pair {
  Floats x;
  Floats z;
};

HWY_INLINE Pair load(PlanePoints points, std::size_t at) {
  return {hn::LoadU(kFloats, &points.x[at]), hn::LoadU(kFloats, &points.z[at])};
}

HWY_INLINE Floats dot(Pair a, Pair b) { return a.x * b.x + a.z * b.z; }

/// The cell of the lattice that contains each lane's point.
class Square {
 public:
  HWY_INLINE Square(Pair point, std::uint32_t seed) {
    const Pair corner{hn::Floor(point.x), hn::Floor(point.z)};
    const auto word = [](Floats whole) HWY_ATTR { return hn::BitCast(kWords, hn::ConvertTo(kInts, whole)); };
    key_ = splat(seed) + word(corner.x) * splat(kHashStepX) + word(corner.z) * splat(kHashStepZ);
    within_ = {point.x - corner.x, point.z - corner.z};
  }

  /// Returns the vector to the point from the lattice point at offset (x, z) from the cell's first corner.
  HWY_INLINE Pair way_from(int x, int z) const {
    return {within_.x - splat(static_cast<float>(x)), within_.z - splat(static_cast<float>(z))};
  }

  /// Returns that lattice point's random vector, from -1 to 1 on each axis: the two halves of its `lattice_hash`.
  HWY_INLINE Pair random_at(int x, int z) const {
    Words bits = key_ + splat(static_cast<std::uint32_t>(x) * kHashStepX + static_cast<std::uint32_t>(z) * kHashStepZ);
    bits = hn::Xor(bits, hn::ShiftRight<15>(bits)) * splat(kHashMixer);
    bits = hn::Xor(bits, hn::ShiftRight<13>(bits)) * splat(kHashStepX);
    bits = hn::Xor(bits, hn::ShiftRight<16>(bits));
    const auto unit = [](Words half) HWY_ATTR {
      return hn::ConvertTo(kFloats, hn::BitCast(kInts, half)) * splat(1.0f / 32768) - splat(1.0f);
    };
    return {unit(hn::And(bits, splat(0xFFFFu))), unit(hn::ShiftRight<16>(bits))};
  }

 private:
  Words key_;
  Pair within_;
};

HWY_INLINE Floats gradient_noise(Pair point, std::uint32_t seed) {
  const Square square(point, seed);
  const auto ramp = [&](int x, int z) HWY_ATTR { return dot(square.random_at(x, z), square.way_from(x, z)); };
  const auto blend = [](Floats from, Floats to, Floats t) HWY_ATTR {
    return from + (to - from) * (t * t * t * (t * (t * splat(6.0f) - splat(15.0f)) + splat(10.0f)));
  };
  const Pair within = square.way_from(0, 0);
  return blend(blend(ramp(0, 0), ramp(1, 0), within.x), blend(ramp(0, 1), ramp(1, 1), within.x), within.z);
}

/// Rotates a point by the angle of the 3-4-5 triangle and shifts it, so that no two octaves' lattices line up.
HWY_INLINE Pair turned(Pair point) {
  return {point.x * splat(0.8f) - point.z * splat(0.6f) + splat(0.37f),
          point.x * splat(0.6f) + point.z * splat(0.8f) + splat(0.61f)};
}

struct Wave {
  Floats height;
  Floats rise;  ///< A smoothed derivative of `height` with respect to phase.
};

/// Blends triangle waves whose phase grows along `across`, one from a jittered centre in each nearby cell.
HWY_INLINE Wave stripes(Pair point, Pair across, std::uint32_t seed) {
  const Square square(point, seed);
  Wave sum{splat(0.0f), splat(0.0f)};
  Floats weights = splat(0.0f);
  for (int z = -1; z <= 1; ++z) {
    for (int x = -1; x <= 1; ++x) {
      const Pair jitter = square.random_at(x, z);
      Pair way = square.way_from(x, z);
      way = {way.x - splat(0.5f) + jitter.x * splat(0.3f), way.z - splat(0.5f) + jitter.z * splat(0.3f)};
      // The weight falls to 0 at a distance of 1.2, and no centre outside these nine cells is that near.
      const Floats near = hn::Max(splat(1.44f) - dot(way, way), splat(0.0f));
      const Floats weight = near * near * near;
      const Floats phase = dot(way, across);
      const Floats t = phase - hn::Floor(phase) - splat(0.5f);
      sum.height = sum.height + weight * (hn::Abs(t) * splat(4.0f) - splat(1.0f));
      sum.rise = sum.rise + weight * (t * splat(64.0f) * (splat(0.5f) - hn::Abs(t)));
      weights = weights + weight;
    }
  }
  return {sum.height / weights, sum.rise / weights};
}

}  // namespace

void fractal_kernel(PlanePoints points, const Octaves& octaves, std::span<float> values) {
  const Floats frequency = splat(1 / octaves.wavelength);
  for (std::size_t at = 0; at < values.size(); at += hn::Lanes(kFloats)) {
    Pair point = load(points, at);
    point = {point.x * frequency, point.z * frequency};
    Floats sum = splat(0.0f);
    float height = 1.5f;
    for (int octave = 0; octave < octaves.count; ++octave) {
      point = turned(point);
      sum = sum + gradient_noise(point, octaves.seed + octave) * splat(height);
      point = {point.x + point.x, point.z + point.z};
      height *= octaves.gain;
    }
    hn::StoreU(sum, kFloats, &values[at]);
  }
}

void gully_kernel(PlanePoints points, PlanePoints slopes, const Octaves& octaves, float depth,
                  std::span<float> values) {
  for (std::size_t at = 0; at < values.size(); at += hn::Lanes(kFloats)) {
    const Pair point = load(points, at);
    Pair slope = load(slopes, at);
    Floats sum = splat(0.0f);
    float frequency = 1 / octaves.wavelength;
    float height = depth;
    for (int octave = 0; octave < octaves.count; ++octave) {
      // There is about one stripe per cell on a hillside, and none on flat ground, which has no downhill direction.
      const Floats scale = splat(1.0f) / hn::Sqrt(dot(slope, slope) + splat(0.1f));
      const Pair across{slope.z * scale, hn::Neg(slope.x * scale)};
      const Wave wave =
          stripes({point.x * splat(frequency), point.z * splat(frequency)}, across, octaves.seed + octave);
      sum = sum + wave.height * splat(height);
      const Floats rise = wave.rise * splat(height * frequency);
      slope = {slope.x + across.x * rise, slope.z + across.z * rise};
      frequency *= 2;
      height *= octaves.gain;
    }
    hn::StoreU(sum, kFloats, &values[at]);
  }
}

}  // namespace cairn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cairn {

HWY_EXPORT(fractal_kernel);
HWY_EXPORT(gully_kernel);

void fractal_noise(PlanePoints points, const Octaves& octaves, std::span<float> values) {
  HWY_DYNAMIC_DISPATCH(fractal_kernel)(points, octaves, values);
}

void gully_noise(PlanePoints points, PlanePoints slopes, const Octaves& octaves, float depth, std::span<float> values) {
  HWY_DYNAMIC_DISPATCH(gully_kernel)(points, slopes, octaves, depth, values);
}

}  // namespace cairn
#endif
