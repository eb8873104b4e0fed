#include "lod/blend.hpp"

#include <cmath>

#include "base/srgb.hpp"
#include "lod/family.hpp"

namespace cairn {
namespace {

/// The samples of one kind, opaque or translucent, that decide a parent.
struct Contributors {
  bool opaque = true;
  int count = 0;
  int faces = 0;

  /// A sample's weight is its number of visible faces. If no sample has any, they all weigh the same.
  int weight(const Sample& sample) const {
    if (opaque_from_afar(sample.voxel) != opaque) return 0;
    return faces > 0 ? sample.faces : 1;
  }
};

/// Translucent samples lie in front of opaque ones, so they win if they have as many visible faces. They also win if
/// they are the majority, or a speck under water would grow with every tier.
Contributors contributors_of(std::span<const Sample> samples) {
  Contributors opaque;
  Contributors translucent{.opaque = false};
  for (const Sample& sample : samples) {
    Contributors& kind = opaque_from_afar(sample.voxel) ? opaque : translucent;
    ++kind.count;
    kind.faces += sample.faces;
  }
  const bool in_front = translucent.faces > 0 && translucent.faces >= opaque.faces;
  return in_front || translucent.count > opaque.count ? translucent : opaque;
}

Voxel most_common_material(std::span<const Sample> samples, const Contributors& contributors) {
  Voxel best;
  int most = 0;
  for (const Sample& candidate : samples) {
    if (!candidate.voxel.is_material() || candidate.voxel == best || contributors.weight(candidate) == 0) continue;
    int votes = 0;
    for (const Sample& sample : samples) votes += sample.voxel == candidate.voxel ? contributors.weight(sample) : 0;
    if (votes <= most) continue;
    most = votes;
    best = candidate.voxel;
  }
  return best;
}

Voxel mean_color(std::span<const Sample> samples, const Contributors& contributors) {
  const LinearLight& light = LinearLight::tables();
  LinearLight::Sum sum = 0;
  int total = 0;
  int opacity = 0;
  bool stored = false;
  for (const Sample& sample : samples) {
    const int weight = contributors.weight(sample);
    if (weight == 0 || sample.voxel.is_material() || sample.voxel.is_uncolored()) continue;
    sum += weight * light.of(sample.voxel);
    total += weight;
    opacity += weight * sample.voxel.opacity({});
    stored = stored || sample.voxel.is_colored();
  }
  if (total == 0) return Voxel::uncolored();
  if (!stored) return Voxel::derived(light.mean(sum));
  return Voxel::colored(light.mean(sum), static_cast<std::uint8_t>((opacity + total / 2) / total));
}

}  // namespace

LinearLight::LinearLight() {
  for (int i = 0; i < std::ssize(linear_); ++i) {
    linear_[i] = static_cast<std::uint16_t>(std::lround(to_linear(static_cast<std::uint8_t>(i)) * kWhite));
  }
  for (int i = 0; i <= kWhite; ++i) srgb_[i] = to_srgb(static_cast<float>(i) / kWhite);
  for (int i = 1; i < std::ssize(reciprocals_); ++i) reciprocals_[i] = (Sum{1} << 32) / i;
}

const LinearLight& LinearLight::tables() {
  static const LinearLight made;
  return made;
}

Voxel blend(std::span<const Sample> samples) {
  const Voxel first = samples.front().voxel;
  if (std::ranges::all_of(samples, [&](const Sample& sample) { return sample.voxel == first; })) return first;

  const Contributors contributors = contributors_of(samples);
  const bool buried = contributors.opaque && contributors.faces == 0;
  int for_materials = 0;
  int for_colors = 0;
  for (const Sample& sample : samples) {
    if (sample.voxel.is_uncolored() && !buried) continue;
    (sample.voxel.is_material() ? for_materials : for_colors) += contributors.weight(sample);
  }
  if (for_materials > 0 && for_materials >= for_colors) return most_common_material(samples, contributors);
  return buried ? Voxel::uncolored() : mean_color(samples, contributors);
}

}  // namespace cairn
