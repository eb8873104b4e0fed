#include "store/part.hpp"

#include <xxhash.h>

#include "base/error.hpp"
#include "store/chunk_codec.hpp"
#include "store/state_codec.hpp"
#include "store/streamed_ladder.hpp"
#include "world/index_pair.hpp"

namespace cairn {
namespace {

/// Increase this whenever the note, the partitioning or the building of tiers changes, so that no merge mixes versions.
constexpr std::uint8_t kPartVersion = 1;

/// The counts of a tier, less those of the chunks that reach out of `settled`.
Result<TierCounts> settled_counts(const Index& index, const Box& settled) {
  std::vector<Vec3i> rim;
  const auto gather = [&](Vec3i cell, int level, const Slot& /*air*/, const Slot& slot) -> Result<bool> {
    const Box cells = cell_box(cell, level);
    if (settled.contains(cells)) return false;
    if (level > 0 && !slot.is_uniform()) return true;
    for_each_cell(cells.at_tier(kChunkShift), [&](Vec3i place) {
      if (!settled.contains(chunk_box(place))) rim.push_back(place);
    });
    return false;
  };
  CAIRN_TRY(for_each_difference(Index{}, index, gather));
  TierTally tally;
  CAIRN_TRY(tally_chunks(index, rim, tally));
  CAIRN_ASSIGN(TierCounts counts, counts_of(index));
  counts.exposed_faces -= tally.counts().exposed_faces;
  for (const auto& [id, cells] : tally.counts().materials) counts.materials[id] -= cells;
  return counts;
}

/// Hashes the summary of every block, and the voxels of an evenly spaced sample of them.
Result<void> hash_blocks(const WorldState& state, const Blocks& blocks, JobHash& job) {
  constexpr std::size_t kSampledBlocks = 64;
  const Index& index = state.tiers[0];
  const MaterialNames names(state.material_table);
  const std::size_t stride = (blocks.size() + kSampledBlocks - 1) / kSampledBlocks;
  for (std::size_t i = 0; i < blocks.size(); ++i) {
    const auto& [cell, slot] = blocks[i];
    job.add(cell);
    job.add(slot.bounds);
    job.add(slot.voxels);
    // Any edit of a stored world gives its block a new key.
    if (const auto* key = std::get_if<StoredKey>(&slot.content); key != nullptr && state.source.format == "cairn") {
      job.add(*key);
    }
    if (i % stride != 0) continue;
    CAIRN_TRY(index.for_each_chunk(cell_box(cell, 1), [&](Vec3i place, const Slot& found) -> Result<void> {
      CAIRN_ASSIGN(const Chunk chunk, index.load(found, place));
      job.add_chunk(chunk, names);
      return {};
    }));
  }
  return {};
}

}  // namespace

JobHash::JobHash(WorldState state) {
  state.tiers.clear();
  state.metadata.clear();
  add_bytes(encode_state(state, MaterialNames()));
}

void JobHash::add_bytes(Bytes bytes) { value_ = XXH3_64bits_withSeed(bytes.data(), bytes.size(), value_); }

void JobHash::add_chunk(const Chunk& chunk, const MaterialNames& names) {
  for (const Blob& section : encode_chunk(chunk, names)) add_bytes(section);
}

Result<void> check_shard(const std::optional<Shard>& shard) {
  if (!shard || (shard->index >= 0 && shard->index < shard->count && shard->count <= Shard::kMaxCount)) return {};
  return fail(ErrorCode::invalid_argument, "there is no shard {}/{}: K/N needs K from 0 to N - 1, and N up to {}",
              shard->index, shard->count, Shard::kMaxCount);
}

Result<void> write_part_note(NewWorld& world, const WorldState& state, const Share& share) {
  Blob out{kPartVersion};
  put(out, share.shard);
  put(out, share.job);
  put(out, share.shard_bounds.voxels);
  for (int tier = 0; tier < std::ssize(state.tiers); ++tier) {
    CAIRN_ASSIGN(const TierCounts counts, settled_counts(state.tiers[tier], share.shard_bounds.settled_cells(tier)));
    put_counts(out, &counts, *world.names());
  }
  return world.store_part_note(out);
}

Result<PartNote> decode_part_note(Bytes bytes, const MaterialNames& names) {
  Cursor input(bytes);
  if (input.read<std::uint8_t>() != kPartVersion)
    return fail(ErrorCode::unsupported, "this part was made by another version of Cairn; make it again");
  PartNote note{{input.read<Shard>(), input.read<std::uint64_t>(), {input.read<Box>()}}};
  while (input.remaining() != 0 && !input.overran()) {
    auto counts = read_counts(input, names);
    if (!counts) return fail(ErrorCode::damaged, "a material of this part is damaged");
    note.settled.push_back(std::move(*counts));
  }
  if (!used_up(input) || !check_shard(note.share.shard))
    return fail(ErrorCode::damaged, "this part's note breaks the format's rules");
  return note;
}

Result<Share> take_share(WorldState& state, Shard shard) {
  CAIRN_TRY(check_shard(shard));
  CAIRN_ASSIGN(Blocks blocks, blocks_of(state.tiers[0]));
  JobHash job(state);
  CAIRN_TRY(hash_blocks(state, blocks, job));
  std::vector<TileLoad> loads;
  for (const auto& [cell, slot] : blocks) {
    if (!slot.is_uniform()) loads.push_back({{cell.x, 0, cell.z}, 1});
  }
  const ShardBounds shard_bounds = ShardBounds::of(shard, loads);
  std::erase_if(blocks, [&](const auto& block) { return !shard_bounds.has_tile(block.first); });
  state.tiers = {tree_over(std::move(blocks), state.tiers[0].source(), 0)};
  for (const auto& [kind, index] : std::exchange(state.metadata, {})) {
    CAIRN_ASSIGN(Blocks own, blocks_of(index));
    std::erase_if(own, [&](const auto& block) { return !shard_bounds.has_tile(block.first); });
    state.set_tree(kind, tree_over(std::move(own), index.source(), kMetadataTier));
  }
  if (shard.index != 0) state.source.skipped.clear();  // The merge adds them up.
  return Share{shard, job.value(), shard_bounds};
}

Result<void> tally_chunks(const Index& index, std::span<const Vec3i> places, TierTally& tally) {
  return parallel_for(places.size(), [&](std::size_t i) -> Result<void> {
    CAIRN_ASSIGN(const Chunk chunk, index.chunk(places[i]));
    std::array<Chunk, 3> before;
    for (int axis = 0; axis < 3; ++axis) {
      Vec3i place = places[i];
      --place[axis];
      CAIRN_ASSIGN(before[axis], index.chunk(place));
    }
    tally.add(chunk, before);
    return {};
  });
}

}  // namespace cairn
