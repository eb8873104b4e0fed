#include "blocks/near_block.hpp"

#include <algorithm>
#include <cmath>

#include "blocks/direction_words.hpp"

namespace cairn {

Heading Heading::toward(Vec3d way) {
  if (std::abs(way.x) > std::abs(way.z)) return Heading(way.x > 0 ? 1 : 3);
  return Heading(way.z > 0 ? 2 : 0);
}

Heading Heading::of(const BlockState& state) {
  for (const Heading heading : kHeadings) {
    if (heading.name() == state.get("facing")) return heading;
  }
  return Heading(0);
}

Face Heading::face() const {
  return std::array{Face::negative_z, Face::positive_x, Face::positive_z, Face::negative_x}[quarters_];
}

std::string_view Heading::name() const { return direction_word(face()); }

NearBlock::NearBlock(BlockState block) : state(std::move(block)) {
  BlockState dry = state;
  dry.erase("waterlogged");
  traits = traits_of(dry);
  if (traits.fluid != Fluid::none) traits.boxes.clear();
  if (traits.form == Form::slight ||
      is("*pumpkin jack_o_lantern melon *leaves *shulker_box powder_snow *cauldron chorus_flower end_gateway")) {
    return;
  }
  for (int face = 0; face < 6; ++face) sturdy_faces |= covers(static_cast<Face>(face)) ? 1u << face : 0;
}

bool covers_side(const BlockBoxes& boxes, Face face, const BlockBox& part) {
  const int axis = static_cast<int>(face) / 2;
  const int across = (axis + 1) % 3;
  const int along = (axis + 2) % 3;
  const auto row_of = [&](const BlockBox& box) {
    return (1u << std::clamp(box.max[along], 0, 16)) - (1u << std::clamp(box.min[along], 0, 16));
  };
  for (int row = part.min[across]; row < part.max[across]; ++row) {
    unsigned open = row_of(part);
    for (const BlockBox& box : boxes) {
      const bool touches = static_cast<int>(face) % 2 == 0 ? box.min[axis] <= 0 : box.max[axis] >= 16;
      if (touches && row >= box.min[across] && row < box.max[across]) open &= ~row_of(box);
    }
    if (open != 0) return false;
  }
  return true;
}

Material substitute_material(const BlockState& state, const BlockState& replaced, Color replaced_tint) {
  const BlockTraits traits = traits_of(state);
  const bool same_tint = recorded_tint(traits) == recorded_tint(traits_of(replaced));
  return material_of(state, traits, same_tint ? BiomeTints{replaced_tint, replaced_tint, replaced_tint} : BiomeTints{});
}

}  // namespace cairn
