#include "destruction/structure.hpp"

namespace cairn::destruction {
namespace {

/// Whether at least half of a 4x4 grid of cells in `floor` are solid. That is true of a slab or a disc of ground, and
/// false of the tip of a floating island.
Result<bool> is_flat_bottom(const Index& world, const Box& floor) {
  const Vec3l size = Vec3l(floor.max) - Vec3l(floor.min) + std::int64_t{1};
  int solid = 0;
  for (int sample = 0; sample < 16; ++sample) {
    const Vec3l offset(size.x * (2 * (sample % 4) + 1) / 8, 0, size.z * (2 * (sample / 4) + 1) / 8);
    const Vec3i cell(Vec3l(floor.min) + offset);
    CAIRN_ASSIGN(const Chunk chunk, world.chunk(chunk_of(cell)));
    solid += chunk.at(cell).is_air() ? 0 : 1;
  }
  return solid >= 8;
}

void add_box(BrickMask& cells, const Box& brick, const Box& box) {
  for_each_cell(box.clipped(brick), [&](Vec3i cell) { cells.set(cell_number(cell)); });
}

}  // namespace

AnchorBoxes::AnchorBoxes(const SupportRules& rules, const Index& before) : rules_(rules), before_(before) {
  if (!rules.anchors.empty() || rules.is_anchor) return;
  floor_ = before.bounds();
  floor_.max.y = floor_.min.y;
}

Result<BrickMask> AnchorBoxes::cells_in(Vec3i place) {
  const Box brick{place * kBrickSize, place * kBrickSize + (kBrickSize - 1)};
  if (!is_floor_checked_ && !floor_.clipped(brick).empty()) {
    CAIRN_ASSIGN(const bool is_flat, is_flat_bottom(before_, floor_));
    if (!is_flat) floor_ = {};
    is_floor_checked_ = true;
  }
  BrickMask cells;
  add_box(cells, brick, floor_);
  for (const Box& box : rules_.anchors) add_box(cells, brick, box);
  return cells;
}

Structure::Structure(const WorldState& world, const SupportRules& rules, AnchorBoxes& boxes)
    : rules_(rules),
      boxes_(boxes),
      shapes_(rules.collision, world.material_table),
      is_anchor_(rules.is_anchor ? world.materials().size() : 0) {}

BrickMask Structure::joining(const Brick& brick) {
  if (brick.is_air()) return {};
  return brick.mask() &
         ~brick.cells_where([&](Voxel voxel) { return !voxel.is_air() && shapes_.of(voxel).is_fluid(); });
}

Result<BrickMask> Structure::anchors(const Brick& brick, Vec3i place, const BrickMask& cells) {
  if (cells.none()) return cells;
  CAIRN_ASSIGN(BrickMask found, boxes_.cells_in(place));
  if (rules_.is_anchor) {
    found |= brick.cells_where([&](Voxel voxel) {
      if (!voxel.is_material()) return false;
      std::optional<bool>& known = is_anchor_[voxel.material_id()];
      if (!known) known = rules_.is_anchor(*shapes_.material(voxel));
      return known.value_or(false);
    });
  }
  return found & cells;
}

}  // namespace cairn::destruction
