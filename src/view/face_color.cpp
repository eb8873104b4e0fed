#include "view/face_color.hpp"

namespace cairn {

Face open_side(ViewTree& tree, const ViewTree::Leaf& leaf, int brick, int cell) {
  for (const Face face :
       {Face::positive_y, Face::negative_x, Face::positive_x, Face::negative_z, Face::positive_z, Face::negative_y}) {
    const Vec3i beyond = child_position(brick) * kBrickSize + cell_position(cell) + normal(face);
    if (!tree.chunk_around(leaf, beyond).is_solid(beyond)) return face;
  }
  return Face::positive_y;
}

std::uint32_t color_of_buried(ViewTree& tree, const ViewTree::Leaf& leaf, int brick, int cell) {
  const Vec3i position = leaf.place.index * kChunkSize + child_position(brick) * kBrickSize + cell_position(cell);
  return pack_color(tree.color_at(leaf.place.tier, position));
}

unsigned hidden_sides(ViewTree& tree, const ViewTree::Leaf& leaf, Vec3i cell) {
  const Voxel own = leaf.site->resident->chunk.at(cell);
  unsigned hidden = 0;
  for (int side = 0; side < 6; ++side) {
    const Vec3i beyond = cell + normal(static_cast<Face>(side));
    const Voxel neighbor = tree.chunk_around(leaf, beyond).chunk.at(beyond);
    if (!tree.render_materials().shows(own, neighbor, static_cast<Face>(side))) hidden |= 1u << side;
  }
  return hidden;
}

std::uint32_t quad_shades(ViewTree& tree, const ViewTree::Leaf& leaf, Vec3i cell, const ModelQuad& quad) {
  return quad_shades(cell, quad, [&](Vec3i around) { return tree.chunk_around(leaf, around).is_solid(around); });
}

Pixel sample_skin(Skin skin, glm::vec2 point, float footprint) {
  Pixel shown = skin.front().shown_at(point, footprint);
  for (const ModelQuad& quad : skin.subspan(1)) {
    const Pixel over = quad.shown_at(point, footprint);
    const auto blend = [&](int under, int top) {
      return static_cast<std::uint8_t>((under * (255 - over.a) + top * over.a + 127) / 255);
    };
    shown = {blend(shown.r, over.r), blend(shown.g, over.g), blend(shown.b, over.b), blend(shown.a, 255)};
  }
  return shown;
}

}  // namespace cairn
