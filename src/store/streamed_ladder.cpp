#include "store/streamed_ladder.hpp"

#include <cmath>

#include "base/error.hpp"
#include "lod/ladder.hpp"
#include "store/chunk_codec.hpp"
#include "store/node_codec.hpp"
#include "store/state_codec.hpp"
#include "world/index_pair.hpp"

namespace cairn {
namespace {

/// Reads the records of those chunks of a block that are stored in `origin`. One transaction saves a lock for each.
Result<void> read_frames(WorldFile& origin, const Index& index, PackedBlock& block) {
  return origin.read([&](Tables& tables) -> Result<void> {
    auto record = block.records.begin();
    for (int number = 0; number < kChildren; ++number) {
      const Slot* slot = block.node.child(number);
      if (slot == nullptr) continue;
      Blob& frame = record++->frame;
      const StoredKey* key = std::get_if<StoredKey>(&slot->content);
      if (key == nullptr || is_generated(*key) || level_of(*key) != 0) continue;
      Result<Blob> found = tables.frame(*key);
      if (found && found->empty()) found = fail(ErrorCode::damaged, "it is empty");
      if (!found) return tl::unexpected(index.located(found.error(), 4 * block.cell + child_position(number), 0));
      frame = std::move(*found);
    }
    return {};
  });
}

/// Decodes a copied record for the next tier. If it is damaged, whatever loads it reports that.
void unpack_copy(NewWorld& world, const MaterialNames& names, Slot& slot, EncodedChunk& record) {
  const Result<Buffer> plain = world.file().packer().unpack(record.frame, kMaxPlainRecord);
  if (!plain) return;
  Result<Chunk> chunk = decode_chunk(*plain, names);
  const Result<std::vector<MaterialName>> materials = materials_in_record(*plain);
  if (!chunk || !materials) return;
  slot.content = std::move(*chunk);
  if (auto states = states_of(*materials, names)) record.states = std::move(*states);
}

/// Prepares a block of `index` for `world`. A stored chunk's record is copied as it is, unless it may have looks.
Result<PackedBlock> copied_block(NewWorld& world, const Index& index, Vec3i cell, const Slot& slot, bool drops_looks) {
  CAIRN_ASSIGN(const NodePtr children, index.children(slot, 1, cell));
  PackedBlock block{cell, *children, std::vector<EncodedChunk>(children->children.size())};
  if (WorldFile* origin = Store::file_of(index); origin != nullptr && !drops_looks)
    CAIRN_TRY(read_frames(*origin, index, block));
  std::vector<Vec3i> places;
  for_each_bit(children->occupied, [&](int number) { places.push_back(4 * cell + child_position(number)); });
  const std::shared_ptr<const MaterialNames> names = world.names();
  CAIRN_TRY(parallel_for(places.size(), [&](std::size_t i) -> Result<void> {
    Slot& child = block.node.children[i];
    if (!block.records[i].frame.empty()) {
      unpack_copy(world, *names, child, block.records[i]);
    } else if (!child.is_uniform()) {
      CAIRN_ASSIGN(Chunk chunk, index.load(child, places[i]));
      if (drops_looks) chunk = chunk.with_looks({});
      if (!chunk.is_uniform()) block.records[i] = pack_chunk(chunk, *names, world.file().packer());
      child.content = std::move(chunk);
    }
    return {};
  }));
  return block;
}

Result<void> write_from_full_detail(WorldState state, const std::filesystem::path& path,
                                    const NewWorld::Options& options, const ProgressRange& progress_range,
                                    std::optional<Shard> shard) {
  CAIRN_TRY(check_metres_per_voxel(state.metres_per_voxel));
  CAIRN_ASSIGN(const auto world, NewWorld::create(path, state.material_table, options));
  std::optional<Share> share;
  if (shard) {
    CAIRN_ASSIGN(share, take_share(state, *shard));
  }
  const Index source = state.tiers[0];
  CAIRN_ASSIGN(Blocks blocks, blocks_of(source));
  std::ranges::sort(blocks, StripOrder{}, &Blocks::value_type::first);
  // A block of noise is held both decoded and compressed, and the source's cache takes its share of the cap too.
  FullDetail full_detail{.job_bytes = 32 << 20, .counted = source};
  for (const auto& [cell, slot] : blocks) full_detail.pieces.push_back(cell);
  double done = 0;
  full_detail.prepare = [&](std::size_t i) -> Result<FullDetail::Write> {
    CAIRN_ASSIGN(PackedBlock block,
                 copied_block(*world, source, blocks[i].first, blocks[i].second, options.was_coarse));
    return [&, i, packed = std::move(block)]() mutable -> Result<Blocks> {
      done += static_cast<double>(blocks[i].second.voxels);
      CAIRN_TRY(progress_range.report(done, static_cast<double>(source.voxel_count())));
      return write_packed_blocks(*world, {&packed, 1});
    };
  };
  return finish_with_ladder(*world, std::move(state), full_detail, progress_range, share);
}

}  // namespace

Result<std::vector<Vec3i>> parent_blocks(const Index& below) {
  std::vector<Vec3i> parents;
  const auto gather = [&](Vec3i cell, int level, const Slot& /*air*/, const Slot& slot) -> Result<bool> {
    if (level > 1 && !slot.is_uniform()) return true;
    const Box cells = moved(slot.bounds, cell_box(cell, level).min);
    for_each_cell(cells.at_tier(level_shift(1) + 1), [&](Vec3i parent) { parents.push_back(parent); });
    return false;
  };
  CAIRN_TRY(for_each_difference(Index{}, below, gather));
  std::ranges::sort(parents, {}, [](Vec3i cell) { return std::tuple(cell.x >> 3, cell.z, cell.x, cell.y); });
  parents.erase(std::ranges::unique(parents).begin(), parents.end());
  return parents;
}

Result<void> finish_with_ladder(NewWorld& world, WorldState state, const FullDetail& full_detail,
                                const ProgressRange& progress_range, const std::optional<Share>& share) {
  CAIRN_ASSIGN(state, write_with_ladder(world, std::move(state), full_detail, progress_range));
  if (share) CAIRN_TRY(write_part_note(world, state, *share));
  return world.finish(state);
}

Result<void> save_with_new_ladder(const WorldState& state, const std::filesystem::path& path,
                                  const NewWorld::Options& options, const ProgressCallback& progress, double first,
                                  std::optional<Shard> shard) {
  if (state.endless) {
    if (shard) return fail(ErrorCode::invalid_argument, "an endless world stores only its edits, so it has no shards");
    CAIRN_ASSIGN(const WorldState rebuilt, build_ladder(state, state.lod_rule));
    return save_world(rebuilt, path, options, progress);
  }
  const ProgressRange progress_range{progress, "full detail", first, std::lerp(first, 1.0, kPiecesShare)};
  return named_unless_damaged(path, write_from_full_detail(state, path, options, progress_range, shard));
}

}  // namespace cairn
