// Replaces the blocks that match a pattern. Each state gets its own replacement, so that it keeps its properties.

#include <unordered_map>

#include "base/error.hpp"
#include "blocks/block_pattern.hpp"
#include "blocks/near_block.hpp"
#include "edit/brush.hpp"
#include "edit/ink.hpp"

namespace cairn {
namespace {

/// Maps the id of each material that matches the pattern to its replacement.
using Substitutes = std::unordered_map<std::uint32_t, Voxel>;

/// Returns the ink that replaces a block state with the given tint, or nothing if the block stays.
using InkChooser = std::function<std::optional<Ink>(const BlockState&, Color)>;

/// `to` is a pattern, and each block becomes its counterpart there.
Result<InkChooser> counterpart_chooser(const BlockPattern& from, std::string_view to, const WorldState& world) {
  CAIRN_ASSIGN(const BlockPattern other, BlockPattern::parse(to, world.materials()));
  if (other.wildcard_count() != from.wildcard_count()) {
    return fail(ErrorCode::invalid_argument,
                "{:.100} must have as many * as the pattern that it replaces, as in oak_* and spruce_*", to);
  }
  return InkChooser([=, known = world.material_table](const BlockState& replaced, Color tint) -> std::optional<Ink> {
    const std::optional<BlockState> partial = from.counterpart(replaced, other, *known);
    if (!partial) return std::nullopt;
    return substitute_material(inherit_properties(*partial, replaced, unlisted_properties(*partial, *known)), replaced,
                               tint);
  });
}

Result<InkChooser> ink_chooser(const ReplaceBlocks& replace, const BlockPattern& from, const WorldState& world) {
  if (const Ink* ink = std::get_if<Ink>(&replace.to)) return InkChooser([=](const BlockState&, Color) { return *ink; });
  const auto& to = std::get<std::string>(replace.to);
  if (block_name(to).find('*') != std::string_view::npos) return counterpart_chooser(from, to, world);
  CAIRN_ASSIGN(const BlockState partial, parse_partial_state(to, world.materials()));
  return InkChooser(
      [=, keys = unlisted_properties(partial, world.materials())](const BlockState& replaced, Color tint) {
        return Ink(substitute_material(inherit_properties(partial, replaced, keys), replaced, tint));
      });
}

Substitutes find_substitutes(const BlockPattern& pattern, const InkChooser& choose, WorldState& world) {
  Substitutes substitutes;
  const auto table = world.material_table;
  for (std::uint32_t id = 0; id < table->size(); ++id) {
    const Material& material = (*table)[id];
    if (material.block.empty()) continue;
    const Result<BlockState> state = BlockState::parse(material.block);
    if (!state || !pattern.fits(*state)) continue;
    if (const std::optional<Ink> ink = choose(*state, material.tint)) substitutes[id] = voxel_of(*ink, world);
  }
  return substitutes;
}

ChunkEdit substitute_blocks(const Substitutes& substitutes, const ChunkMask& cells, const Chunk& before) {
  const auto substitute = [&](Voxel voxel) {
    const auto found = voxel.is_material() ? substitutes.find(voxel.material_id()) : substitutes.end();
    return found != substitutes.end() ? found->second : voxel;
  };
  const ChunkMask fitting = cells & before.cells_where([&](Voxel voxel) { return substitute(voxel) != voxel; });
  if (fitting.none()) return {};
  ChunkDraft draft(before);
  for (int number = 0; number < kChildren; ++number) {
    const Brick brick = before.brick(number);
    for (BrickMask left = brick_part(fitting, number); !left.none();) {
      Voxel held;
      left.for_each([&](int cell) { held = held.is_air() ? brick.at(cell) : held; });
      const BrickMask alike = left & brick.cells_where([&](Voxel voxel) { return voxel == held; });
      draft.fill(number, alike, substitute(held));
      left = left & ~alike;
    }
  }
  return {draft.finish(), fitting.count()};
}

}  // namespace

Result<void> check(const ReplaceBlocks& replace) {
  if (replace.within) CAIRN_TRY(check_shape(*replace.within));
  CAIRN_ASSIGN(const BlockState from, BlockState::parse(replace.from));
  if (from.is_air() && !replace.within)
    return fail(ErrorCode::invalid_argument, "air has no end, so replacing it needs a shape");
  if (const Ink* ink = std::get_if<Ink>(&replace.to)) return check_ink(*ink);
  CAIRN_TRY(BlockState::parse(std::get<std::string>(replace.to)));
  return {};
}

Result<Brush> brush_for(const ReplaceBlocks& replace, WorldState& world) {
  CAIRN_ASSIGN(const BlockPattern pattern, BlockPattern::parse(replace.from, world.materials()));
  CAIRN_ASSIGN(const InkChooser choose, ink_chooser(replace, pattern, world));
  CAIRN_ASSIGN(const Selection selection, select_shape(replace.within.value_or(Box::everywhere()), world));
  Brush brush{.bounds = selection.bounds,
              .may_touch = [cover = selection.cover](const Box& cells) { return cover(cells) != Cover::none; },
              .fills_air = pattern.is_air(),
              .uncovers = true};
  const auto cells_in = [=](Vec3i place) {
    return selection.cover(chunk_box(place)) == Cover::all ? ChunkMask::all() : selection.mask_of(place);
  };
  if (pattern.is_air()) {
    const std::optional<Ink> ink = choose({"minecraft:air", {}}, Material{}.tint);
    if (!ink) return Brush{};
    const Voxel voxel = voxel_of(*ink, world);
    brush.edit = [=](Vec3i place, const Chunk& before) -> Result<ChunkEdit> {
      ChunkDraft draft(before);
      const int changed = put_voxel(draft, before, cells_in(place) & ~before.mask(), voxel);
      return ChunkEdit{draft.finish(), changed};
    };
    return brush;
  }
  const Substitutes substitutes = find_substitutes(pattern, choose, world);
  if (substitutes.empty()) return Brush{};
  brush.edit = [=](Vec3i place, const Chunk& before) -> Result<ChunkEdit> {
    return substitute_blocks(substitutes, cells_in(place), before);
  };
  return brush;
}

}  // namespace cairn
