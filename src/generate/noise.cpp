#include "generate/noise.hpp"

#include <algorithm>
#include <array>
#include <utility>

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

constexpr std::size_t kLanes = hn::MaxLanes(kFloats);
constexpr std::size_t kRun = 48;  // In vectors.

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

  /// Equal keys have equal random vectors.
  HWY_INLINE Words key() const { return key_; }

 private:
  Words key_;
  Pair within_;
};

/// Holds the random vectors at the `kSide` x `kSide` lattice points around the last cell that was asked for. Most
/// octaves are so coarse that the next vector of points lies in the same cells.
template <int kSide>
class Lattice {
 public:
  HWY_INLINE void move_to(const Square& square) {
    if (std::exchange(is_set_, true) && hn::AllTrue(kWords, square.key() == key_)) return;
    key_ = square.key();
    HWY_UNROLL(9)
    for (int i = 0; i < kSide * kSide; ++i) {
      const Pair random = square.random_at(i % kSide + kFirst, i / kSide + kFirst);
      vectors_[i].x = random.x;
      vectors_[i].z = random.z;
    }
  }

  HWY_INLINE const Pair& at(int x, int z) const { return vectors_[(z - kFirst) * kSide + x - kFirst]; }

 private:
  static constexpr int kFirst = 2 - kSide;

  std::array<Pair, std::size_t{kSide} * kSide> vectors_{};
  Words key_{};
  bool is_set_ = false;
};

HWY_INLINE Floats gradient_noise(Pair point, std::uint32_t seed, Lattice<2>& lattice) {
  const Square square(point, seed);
  lattice.move_to(square);
  const auto ramp = [&](int x, int z) HWY_ATTR { return dot(lattice.at(x, z), square.way_from(x, z)); };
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
HWY_INLINE Wave stripes(Pair point, Pair across, std::uint32_t seed, Lattice<3>& lattice) {
  const Square square(point, seed);
  lattice.move_to(square);
  Wave sum{splat(0.0f), splat(0.0f)};
  Floats weights = splat(0.0f);
  HWY_UNROLL(3)
  for (int z = -1; z <= 1; ++z) {
    HWY_UNROLL(3)
    for (int x = -1; x <= 1; ++x) {
      const Pair& jitter = lattice.at(x, z);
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

// Both kernels take one octave at a time over a run of points. The points are independent, so their work overlaps.

void fractal_kernel(PlanePoints points, const Octaves& octaves, std::span<float> values) {
  const Floats frequency = splat(1 / octaves.wavelength);
  for (std::size_t first = 0; first < values.size(); first += kRun * kLanes) {
    const std::size_t count = std::min(kRun, (values.size() - first) / kLanes);
    std::array<Pair, kRun> moved;
    std::array<Floats, kRun> sums;
    for (std::size_t i = 0; i < count; ++i) {
      const Pair point = load(points, first + i * kLanes);
      moved[i] = {point.x * frequency, point.z * frequency};
      sums[i] = splat(0.0f);
    }
    float height = 1.5f;
    for (int octave = 0; octave < octaves.count; ++octave, height *= octaves.gain) {
      Lattice<2> lattice;
      for (std::size_t i = 0; i < count; ++i) {
        const Pair point = turned(moved[i]);
        sums[i] = sums[i] + gradient_noise(point, octaves.seed + octave, lattice) * splat(height);
        moved[i] = {point.x + point.x, point.z + point.z};
      }
    }
    for (std::size_t i = 0; i < count; ++i) hn::StoreU(sums[i], kFloats, &values[first + i * kLanes]);
  }
}

void gully_kernel(PlanePoints points, PlanePoints slopes, const Octaves& octaves, float depth,
                  std::span<float> values) {
  for (std::size_t first = 0; first < values.size(); first += kRun * kLanes) {
    const std::size_t count = std::min(kRun, (values.size() - first) / kLanes);
    std::array<Pair, kRun> worn;
    std::array<Floats, kRun> sums;
    for (std::size_t i = 0; i < count; ++i) {
      worn[i] = load(slopes, first + i * kLanes);
      sums[i] = splat(0.0f);
    }
    float frequency = 1 / octaves.wavelength;
    float height = depth;
    for (int octave = 0; octave < octaves.count; ++octave, frequency *= 2, height *= octaves.gain) {
      Lattice<3> lattice;
      for (std::size_t i = 0; i < count; ++i) {
        const Pair point = load(points, first + i * kLanes);
        const Pair slope = worn[i];
        // There is about one stripe per cell on a hillside, and none on flat ground, which has no downhill direction.
        const Floats scale = splat(1.0f) / hn::Sqrt(dot(slope, slope) + splat(0.1f));
        const Pair across{slope.z * scale, hn::Neg(slope.x * scale)};
        const Wave wave =
            stripes({point.x * splat(frequency), point.z * splat(frequency)}, across, octaves.seed + octave, lattice);
        sums[i] = sums[i] + wave.height * splat(height);
        const Floats rise = wave.rise * splat(height * frequency);
        worn[i] = {slope.x + across.x * rise, slope.z + across.z * rise};
      }
    }
    for (std::size_t i = 0; i < count; ++i) hn::StoreU(sums[i], kFloats, &values[first + i * kLanes]);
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
