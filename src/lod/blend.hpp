#pragma once

#include <array>
#include <span>

#include "world/voxel.hpp"

namespace cairn {

/// Averages colours in linear light. The sums are integers, so the order of adding never matters.
class LinearLight {
 public:
  /// Weighted red, green and blue, and their weight, packed in one word. Sums may be scaled and added, up to a total
  /// weight of 31.
  using Sum = std::uint64_t;

  static const LinearLight& tables();

  /// Returns a sum of weight 1. `voxel` must have a colour, its own or derived.
  Sum of(Voxel voxel) const {
    const auto channel = [&](int i) { return Sum{linear_[voxel.bits() >> (8 * i) & 0xFF]} << (kFieldBits * i); };
    return channel(0) | channel(1) | channel(2) | Sum{1} << (kFieldBits * 3);
  }

  /// `sum` must not be 0.
  Color mean(Sum sum) const {
    const Sum reciprocal = reciprocals_[sum >> (kFieldBits * 3)];
    const auto channel = [&](int i) {
      const Sum total = sum >> (kFieldBits * i) & ((1u << kFieldBits) - 1);
      return srgb_[(total * reciprocal + (1u << 31)) >> 32];
    };
    return {channel(0), channel(1), channel(2)};
  }

 private:
  static constexpr int kWhite = (1 << 14) - 1;  // 14 bits leave five steps between the darkest sRGB bytes.
  static constexpr int kFieldBits = 14 + 5;

  LinearLight();

  std::array<std::uint16_t, 256> linear_{};
  std::array<std::uint8_t, kWhite + 1> srgb_{};
  std::array<Sum, 32> reciprocals_{};  // In units of 2^-32.
};

/// A visible voxel that contributes to the appearance of a parent.
struct Sample {
  Voxel voxel;
  int faces = 0;  ///< How many of its faces are visible.
};

/// Returns the value of a parent. There must be at least one sample, and the opaque and the translucent samples may
/// each have at most 24 visible faces. If two materials tie, the earlier sample's wins.
Voxel blend(std::span<const Sample> samples);

}  // namespace cairn
