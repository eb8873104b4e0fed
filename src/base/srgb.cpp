#include "base/srgb.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace cairn {
namespace {

/// The sRGB transfer function of IEC 61966-2-1, for a value from 0 to 255.
float decode_srgb(double value) {
  const double v = value / 255;
  return static_cast<float>(v <= 0.04045 ? v / 12.92 : std::pow((v + 0.055) / 1.055, 2.4));
}

struct SrgbTables {
  /// The table is fine enough that a step holds at most one boundary between bytes, even near black.
  static constexpr int kSteps = 4096;

  std::array<float, 256> linear{};
  std::array<float, 256> next_byte_from{};
  std::array<std::uint8_t, kSteps + 1> byte_at_step{};

  SrgbTables() {
    for (int i = 0; i < 256; ++i) {
      linear[i] = decode_srgb(i);
      next_byte_from[i] = decode_srgb(i + 0.5);
    }
    for (int step = 0; step <= kSteps; ++step) {
      const float value = static_cast<float>(step) / kSteps;
      byte_at_step[step] =
          static_cast<std::uint8_t>(std::ranges::upper_bound(next_byte_from, value) - next_byte_from.begin());
    }
  }
};

const SrgbTables& srgb_tables() {
  static const SrgbTables tables;
  return tables;
}

}  // namespace

float to_linear(std::uint8_t srgb) { return srgb_tables().linear[srgb]; }

std::uint8_t to_srgb(float linear) {
  const SrgbTables& tables = srgb_tables();
  const float value = linear > 0 ? std::min(linear, 1.0f) : 0;
  const std::uint8_t low = tables.byte_at_step[static_cast<int>(value * SrgbTables::kSteps)];
  return value >= tables.next_byte_from[low] ? static_cast<std::uint8_t>(low + 1) : low;
}

}  // namespace cairn
