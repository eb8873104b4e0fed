// Turns loose parts into models, and removes them from their world.

#include <map>
#include "base/error.hpp"
#include "base/parallel.hpp"
#include "destruction/support_search.hpp"
#include "edit/editor.hpp"
#include "lod/ladder.hpp"
#include "world/derive_colors.hpp"
#include "world/metadata_builder.hpp"
#include "world/world_builder.hpp"

namespace cairn {
namespace {

using destruction::BrickCells;
using destruction::LoosePart;

using ChunkCells = std::map<Vec3i, std::vector<const BrickCells*>, CellOrder>;

ChunkCells by_chunk(const LoosePart& part) {
  ChunkCells chunks;
  for (const BrickCells& each : part.bricks) chunks[each.place >> 2].push_back(&each);
  return chunks;
}

/// Copies the block entities in a part's cells, moved by minus `origin`.
Result<MetadataLeaves> block_entities_of(const WorldState& world, const ChunkCells& chunks, Vec3i origin) {
  MetadataBuilder builder;
  for (const auto& [place, bricks] : chunks) {
    CAIRN_ASSIGN(const Chunk leaf, world.tree(Metadata::block_entities).chunk(place));
    if (leaf.is_air()) continue;
    CAIRN_ASSIGN(std::vector<BlockEntity> all, block_entities_in(place, leaf));
    for (BlockEntity& entity : all) {
      const auto has_it = [&](const BrickCells* each) {
        return each->place == entity.cell >> kBrickShift && each->cells.test(cell_number(entity.cell));
      };
      if (!std::ranges::any_of(bricks, has_it)) continue;
      entity.cell -= origin;
      builder.add(std::move(entity));
    }
  }
  return builder.finish();
}

/// A vertical run is never split between parts, so an uncoloured voxel finds the same colour above it in the model.
Result<LoosePiece> piece_of(const WorldState& world, const LoosePart& part) {
  const ChunkCells chunks = by_chunk(part);
  ChunkCollector collector;
  Vec3l sum(0);
  for (const auto& [place, bricks] : chunks) {
    CAIRN_ASSIGN(const Chunk chunk, world.tiers[0].chunk(place));
    for (const BrickCells* each : bricks) {
      const Brick brick = chunk.brick(child_number(each->place));
      each->cells.for_each([&](int number) {
        const Vec3i cell = each->place * kBrickSize + cell_position(number) - part.bounds.min;
        collector.set(cell, brick.at(number));
        sum += Vec3l(cell);
      });
    }
  }
  WorldState model;
  model.material_table = world.material_table;
  model.metres_per_voxel = world.metres_per_voxel;
  model.memory_cap = world.memory_cap;
  model.source.minecraft.data_version = world.source.minecraft.data_version;
  CAIRN_ASSIGN(const Index voxels, Index{}.with(collector.finish()));
  CAIRN_ASSIGN(const std::vector<Vec3i> places, voxels.chunks_in());
  CAIRN_ASSIGN(model.tiers[0], derive_colors(voxels, places, voxels, model.materials()));
  CAIRN_ASSIGN(MetadataLeaves leaves, block_entities_of(world, chunks, part.bounds.min));
  CAIRN_TRY(import_metadata(model, std::move(leaves)));
  CAIRN_ASSIGN(model, build_ladder(std::move(model), world.lod_rule));
  return LoosePiece{Internals::snapshot(std::move(model)), part.bounds, part.voxels,
                    Vec3d(sum) / static_cast<double>(part.voxels) + 0.5};
}

Result<std::vector<LoosePiece>> pieces_of(const WorldState& world, std::span<const LoosePart> parts) {
  std::vector<LoosePiece> pieces(parts.size());
  CAIRN_TRY(parallel_for(parts.size(), [&](std::size_t i) -> Result<void> {
    CAIRN_ASSIGN(pieces[i], piece_of(world, parts[i]));
    return {};
  }));
  return pieces;
}

Result<void> remove_parts(Editor& editor, std::span<const LoosePart> parts) {
  constexpr std::size_t kBatchCells = 1 << 16;
  std::vector<CellVoxel> cells;
  for (const LoosePart& part : parts) {
    for (const auto& [place, bricks] : by_chunk(part)) {
      for (const BrickCells* each : bricks) {
        each->cells.for_each(
            [&](int number) { cells.push_back({each->place * kBrickSize + cell_position(number), {}}); });
      }
      if (cells.size() >= kBatchCells) CAIRN_TRY(editor.write(std::exchange(cells, {})));
    }
  }
  return editor.write(cells);
}

}  // namespace

Result<std::vector<LoosePiece>> find_loose_pieces(const Snapshot& before, const Snapshot& after,
                                                  const SupportRules& rules) {
  const WorldState& world = Internals::full_detail(after);
  CAIRN_ASSIGN(const auto parts, destruction::find_loose_parts(Internals::full_detail(before), world, rules));
  return pieces_of(world, parts);
}

Result<std::vector<LoosePiece>> lift_loose_pieces(World& world, const Snapshot& before, const SupportRules& rules) {
  CAIRN_ASSIGN(Editor editor, Editor::begin(Internals::history(world)));
  CAIRN_ASSIGN(const auto parts, destruction::find_loose_parts(Internals::full_detail(before), editor.state(), rules));
  CAIRN_ASSIGN(std::vector<LoosePiece> pieces, pieces_of(editor.state(), parts));
  CAIRN_TRY(remove_parts(editor, parts));
  CAIRN_TRY(std::move(editor).commit());
  return pieces;
}

}  // namespace cairn
