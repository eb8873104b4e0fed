// Chooses the cell for a new block, and its state there.

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "base/error.hpp"
#include "blocks/block_joining.hpp"
#include "blocks/block_placing.hpp"
#include "cairn/building.hpp"
#include "edit/block_reader.hpp"

namespace cairn {
namespace {

Placing placing_in(Vec3i cell, const BlockClick& click) { return {click.face, click.point - Vec3d(cell), click.view}; }

/// Whether the click is on the side of a block where more of it would go. For a slab, that is its empty half.
bool is_on_open_side(const BlockState& clicked, const BlockClick& click) {
  const std::string_view type = clicked.get("type");
  if (type.empty()) return clicked.path() != "snow" || click.face == Face::positive_y;
  const int up = normal(click.face).y;
  const bool is_high = up == 0 ? click.point.y - click.cell.y > 0.5 : up > 0;
  return is_high == (type == "bottom");
}

std::vector<Edit> edits_to_place(BlockReader& blocks, const Material& block, const BlockState& held,
                                 const BlockClick& click) {
  const auto put = [&](Vec3i cell, const BlockState& state) -> Edit {
    return Add{Box{cell, cell}, substitute_material(state, held, block.tint)};
  };
  const BlockState& clicked = blocks.at(click.cell).state;
  if (const auto more = stacked_block(held, clicked); more && is_on_open_side(clicked, click))
    return {put(click.cell, *more)};

  const bool replaces = !clicked.is_air() && clicked.name != held.name && gives_way(clicked);
  const Vec3i cell = replaces ? click.cell : click.cell + normal(click.face);
  if (const auto more = stacked_block(held, blocks.at(cell).state)) return {put(cell, *more)};
  if (!gives_way(blocks.at(cell).state)) return {};

  Placing placing = placing_in(cell, click);
  // The side of a tuft is nothing to hang a torch on, so the block stands on the ground.
  if (replaces) placing.face = Face::positive_y;
  const BlockState state = placed_block(held, placing, blocks.around(cell));
  std::optional<OtherHalf> other = other_half_of(state);
  if (!other) return {put(cell, state)};
  const NearBlock& beside = blocks.at(cell + other->step);
  if (!gives_way(beside.state)) return {};
  if (other->state.is("waterlogged") && !beside.is("water")) other->state.set("waterlogged", "false");
  return {put(cell, state), put(cell + other->step, other->state)};
}

Result<void> check_click(const BlockClick& click) {
  if (click.face > Face::positive_z) return fail(ErrorCode::invalid_argument, "a voxel has only six faces");
  if (!std::isfinite(glm::length(click.point) + glm::length(click.view)))
    return fail(ErrorCode::invalid_argument, "a click's numbers must be finite");
  return {};
}

}  // namespace

Result<std::vector<Edit>> place_block(const Snapshot& world, const Material& block, const BlockClick& click) {
  CAIRN_TRY(check_click(click));
  CAIRN_ASSIGN(const BlockState held, BlockState::parse(block.block));
  if (!BlockReader::kReach.contains(click.cell)) return std::vector<Edit>();
  BlockReader blocks(Internals::full_detail(world));
  std::vector<Edit> edits = edits_to_place(blocks, block, held, click);
  CAIRN_TRY(Result<void>(blocks.status()));
  return edits;
}

Material block_as_placed(const Material& block, const BlockClick& click) {
  const Result<BlockState> held = BlockState::parse(block.block);
  if (!held || !check_click(click)) return block;
  const NearBlock air({"minecraft:air", {}});
  const Placing placing{click.face, click.point - Vec3d(click.cell) - Vec3d(normal(click.face)), click.view};
  const BlockState state = placed_block(*held, placing, [&](Vec3i /*step*/) -> const NearBlock& { return air; });
  return state != *held ? substitute_material(state, *held, block.tint) : block;
}

bool has_two_halves(const Material& block) {
  const Result<BlockState> state = BlockState::parse(block.block);
  return state && other_half_of(*state);
}

Material block_as_held(const Material& block) {
  const Result<BlockState> state = BlockState::parse(block.block);
  if (!state) return block;
  const BlockState held = held_block(*state);
  return held != *state ? substitute_material(held, *state, block.tint) : block;
}

}  // namespace cairn
