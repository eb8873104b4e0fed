#include "trace/face_look.hpp"

namespace cairn {

std::uint32_t tinted(std::uint32_t look, int tier) {
  constexpr std::array<Color, 6> kTints{
      {{60, 200, 80}, {250, 220, 50}, {250, 110, 40}, {220, 60, 170}, {90, 90, 250}, {40, 210, 220}}};
  const Color tint = kTints[tier % kTints.size()];
  const auto blend = [&](int shift, int added) {
    return static_cast<std::uint8_t>(((look >> shift & 0xFF) + 2 * added) / 3);
  };
  return (look & 0xFF000000) | pack_color({blend(0, tint.r), blend(8, tint.g), blend(16, tint.b)});
}

Face open_side(ViewTree& tree, const ViewTree::Leaf& leaf, int brick, int cell) {
  for (const Face face :
       {Face::positive_y, Face::negative_x, Face::positive_x, Face::negative_z, Face::positive_z, Face::negative_y}) {
    const Vec3i beyond = child_position(brick) * kBrickSize + cell_position(cell) + normal(face);
    const Vec3i chunk = chunk_of(beyond) + 1;
    if (!tree.neighbor(leaf, chunk.x + 3 * chunk.y + 9 * chunk.z).chunk.at(beyond).in(Layer::visible)) return face;
  }
  return Face::positive_y;
}

std::uint32_t color_of_buried(ViewTree& tree, const ViewTree::Leaf& leaf, int brick, int cell) {
  const Vec3i position = leaf.place.index * kChunkSize + child_position(brick) * kBrickSize + cell_position(cell);
  return pack_color(tree.color_at(leaf.place.tier, position));
}

}  // namespace cairn
