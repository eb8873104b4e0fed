#include "trace/face_look.hpp"

#include <cmath>

#include "base/srgb.hpp"
#include "world/column_reader.hpp"

namespace cairn {

const std::array<std::uint16_t, 256> albedo_channels = [] {
  std::array<std::uint16_t, 256> channels{};
  for (int srgb = 0; srgb < 256; ++srgb) {
    const float linear = to_linear(static_cast<std::uint8_t>(srgb));
    channels[srgb] = static_cast<std::uint16_t>(std::lround(std::sqrt(linear) * kAlbedoScale));
  }
  return channels;
}();

std::uint32_t pack_normal(glm::vec3 normal) {
  std::uint32_t packed = 0;
  for (int axis = 0; axis < 3; ++axis) {
    packed |= static_cast<std::uint32_t>(std::lround(normal[axis] * kNormalScale) & 0xFF) << (8 * axis);
  }
  return packed;
}

Color tinted(Color color, int tier) {
  constexpr std::array<Color, 6> kTints{
      {{60, 200, 80}, {250, 220, 50}, {250, 110, 40}, {220, 60, 170}, {90, 90, 250}, {40, 210, 220}}};
  const Color tint = kTints[tier % kTints.size()];
  const auto blend = [](int own, int added) { return static_cast<std::uint8_t>((own + 2 * added) / 3); };
  return {blend(color.r, tint.r), blend(color.g, tint.g), blend(color.b, tint.b)};
}

Color color_of_buried(ViewTree& tree, const ViewTree::Leaf& leaf, Vec3i cell) {
  ColumnReader reader(tree.world().tiers[leaf.place.tier]);
  const Voxel shown = tree.value_or_fail(reader.surface(leaf.place.index * kChunkSize + cell));
  return shown.color(tree.world().materials()).value_or(kEarthColor);
}

}  // namespace cairn
