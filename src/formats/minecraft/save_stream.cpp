#include "formats/minecraft/save_stream.hpp"

#include "base/error.hpp"
#include "formats/common/cursor.hpp"

namespace cairn::minecraft {
namespace {

/// The journal's key for materials. A tile's key is its stamp.
constexpr std::uint64_t kMaterialsKey = 0;

/// Roughly the share of the time that full detail takes.
constexpr double kChunksShare = 0.6;

}  // namespace

Result<void> SaveStream::recall_materials() {
  if (journal_ == nullptr) return {};
  for (const Blob& entry : journal_->find(kMaterialsKey)) {
    for (const Material& material : decode_materials(entry)) reader_.materials().voxel(material);
  }
  journalled_materials_ = reader_.materials().size();
  return learn_materials();
}

Result<void> SaveStream::learn_materials() {
  if (reader_.materials().size() == world_.names()->table()->size()) return {};
  CAIRN_ASSIGN(const MaterialNames::Table table, reader_.materials().table());
  world_.grow_materials(table);
  const auto fresh = std::span(*table).subspan(std::exchange(journalled_materials_, table->size()));
  return journal_ != nullptr && !fresh.empty() ? journal_->append(kMaterialsKey, encode_materials(fresh))
                                               : Result<void>();
}

Result<SaveStream::Work> SaveStream::read_tile(Vec3i tile) {
  CAIRN_ASSIGN(const TileRecords records, reader_.records(tile));
  for (const Blob& entry : journal_ != nullptr ? journal_->find(records.stamp) : std::vector<Blob>()) {
    if (auto kept = decode_tile(entry, *world_.names())) return Work{records.stamp, true, std::move(*kept)};
  }
  CAIRN_ASSIGN(TileContent content, reader_.content(records));
  Work work{.stamp = records.stamp, .tile = {.omissions = std::move(content.omissions)}};
  for (PlacedChunk& placed : content.chunks)
    work.tile.chunks.push_back({placed.index, Slot::of(std::move(placed.chunk))});
  for (auto& [tree, leaves] : content.metadata) {
    for (PlacedChunk& placed : leaves)
      work.tile.chunks.push_back({.index = placed.index, .slot = Slot::of(std::move(placed.chunk)), .tree = tree});
  }
  std::ranges::sort(work.tile.chunks, {}, [](const PackedChunk& chunk) {
    return std::tuple(chunk.tree, chunk.index.y >> 2, child_number(chunk.index));
  });
  return work;
}

Result<void> SaveStream::pack(std::span<Work> batch) {
  std::vector<PackedChunk*> mixed;
  for (Work& work : batch) {
    for (PackedChunk& chunk : work.tile.chunks) {
      if (!work.resumed && !chunk.slot.is_uniform()) mixed.push_back(&chunk);
    }
  }
  return parallel_for(mixed.size(), [&](std::size_t i) -> Result<void> {
    EncodedChunk record = world_.writer().pack(std::get<Chunk>(mixed[i]->slot.content));
    mixed[i]->frame = std::move(record.frame);
    mixed[i]->states = std::move(record.states);
    return {};
  });
}

Result<void> SaveStream::write_tile(PackedTile& tile) {
  const Index stored({}, world_.source());
  for (auto next = tile.chunks.begin(); next != tile.chunks.end();) {
    const Vec3i cell = next->index >> 2;
    const std::optional<Metadata> tree = next->tree;
    Node node;
    for (; next != tile.chunks.end() && (next->index >> 2) == cell && next->tree == tree; ++next) {
      node.add(child_number(next->index),
               world_.writer().write_packed(next->slot, {std::move(next->frame), std::move(next->states)}));
    }
    CAIRN_ASSIGN(Slot block, world_.writer().write(stored, Slot::of(std::move(node), 1), cell, 1));
    (tree ? metadata_[*tree] : blocks_).emplace_back(cell, std::move(block));
  }
  return {};
}

Result<void> SaveStream::add_batch(std::span<const Vec3i> tiles, Source& source) {
  std::vector<Work> batch(tiles.size());
  CAIRN_TRY(parallel_for(tiles.size(), [&](std::size_t i) -> Result<void> {
    CAIRN_ASSIGN(batch[i], read_tile(tiles[i]));
    return {};
  }));
  CAIRN_TRY(learn_materials());
  CAIRN_TRY(pack(batch));
  for (std::size_t i = 0; i < tiles.size(); ++i) {
    Work& work = batch[i];
    CAIRN_TRY(reader_.report(work.tile.omissions, source));
    if (work.resumed) {
      resumed_chunks_ += reader_.chunk_count(tiles.subspan(i, 1));
    } else if (journal_ != nullptr) {
      CAIRN_TRY(journal_->append(work.stamp, encode_tile(work.tile, *world_.names())));
    }
    CAIRN_TRY(write_tile(work.tile));
  }
  return {};
}

Result<WorldState> SaveStream::run(WorldState state, const ProgressCallback& progress, bool full_detail_only) {
  CAIRN_TRY(reader_.report(reader_.plan().omissions, state.source));
  CAIRN_TRY(recall_materials());
  const std::uint64_t total = reader_.chunk_count(reader_.tiles());
  ProgressRange progress_range{progress, "", 0, full_detail_only ? 1 : kChunksShare};
  std::uint64_t done = 0;
  for (std::span<const Vec3i> rest = reader_.tiles(); !rest.empty();) {
    const auto tiles = rest.first(std::min(rest.size(), SaveReader::batch_size(state.memory_cap)));
    rest = rest.subspan(tiles.size());
    CAIRN_TRY(add_batch(tiles, state.source));
    done += reader_.chunk_count(tiles);
    progress_range.stage = fmt::format("chunk {} of {}", with_commas(done), with_commas(total));
    // Leave out resumed chunks. They take almost no time, and would make the estimate too optimistic.
    const auto left = static_cast<double>(total - done);
    const auto made = static_cast<double>(done - resumed_chunks_);
    CAIRN_TRY(progress_range.report(made, std::max(made + left, 1.0)));
  }
  CAIRN_TRY(reader_.conclude(state.source));
  state.material_table = world_.names()->table();
  CAIRN_ASSIGN(Index full_detail, world_.add_tier(tree_over(std::move(blocks_), world_.source(), 0), 0));
  state.tiers = {std::move(full_detail)};
  for (auto& [tree, blocks] : metadata_)
    state.set_tree(tree, tree_over(std::move(blocks), world_.source(), kMetadataTier));
  if (full_detail_only) return state;
  return with_ladder(world_, std::move(state), progress_range);
}

}  // namespace cairn::minecraft
