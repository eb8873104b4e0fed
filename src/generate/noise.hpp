#pragma once

// SIMD noise over many points at once. It uses only operations that IEEE 754 rounds exactly, so every instruction set
// gives the same bits.

#include <cstdint>
#include <span>

namespace cairn {

/// Each array's length must be a multiple of this.
inline constexpr std::size_t kNoiseBatch = 16;

/// 2D points or vectors, as a structure of arrays.
struct PlanePoints {
  std::span<const float> x;
  std::span<const float> z;
};

struct Octaves {
  std::uint32_t seed = 0;
  float wavelength = 1;  ///< The first octave's wavelength. It halves with each octave.
  int count = 1;
  float gain = 0.5f;  ///< The ratio of each octave's amplitude to that of the one before.
};

inline constexpr std::uint32_t kHashStepX = 0x9E3779B1;
inline constexpr std::uint32_t kHashStepZ = 0x85EBCA77;
inline constexpr std::uint32_t kHashMixer = 0x2C1B3C6D;

/// Hashes a point of the integer lattice.
constexpr std::uint32_t lattice_hash(std::uint32_t seed, int x, int z) {
  std::uint32_t bits = seed + static_cast<std::uint32_t>(x) * kHashStepX + static_cast<std::uint32_t>(z) * kHashStepZ;
  bits = (bits ^ bits >> 15) * kHashMixer;
  bits = (bits ^ bits >> 13) * kHashStepX;
  return bits ^ bits >> 16;
}

/// Computes fractional Brownian motion (fBm): a sum of octaves of Perlin gradient noise, each rotated against the last.
/// Nearly all values lie between -1 and 1.
void fractal_noise(PlanePoints points, const Octaves& octaves, std::span<float> values);

/// Computes erosion noise: heights to add to ground that has these `slopes`, which make ridges and gullies that run
/// downhill. Each octave follows the slopes that the earlier ones leave, so they branch. The first has amplitude
/// `depth`.
void gully_noise(PlanePoints points, PlanePoints slopes, const Octaves& octaves, float depth, std::span<float> values);

}  // namespace cairn
