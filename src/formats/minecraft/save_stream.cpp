#include "formats/minecraft/save_stream.hpp"

#include "base/error.hpp"
#include "formats/common/cursor.hpp"

namespace cairn::minecraft {
namespace {

/// The journal's key for materials. A tile's key is its stamp.
constexpr std::uint64_t kMaterialsKey = 0;

}  // namespace

Result<void> SaveStream::recall_materials() {
  if (journal_ == nullptr) return {};
  for (const Blob& entry : journal_->find(kMaterialsKey)) {
    for (const Material& material : decode_materials(entry)) reader_.materials().voxel(material);
  }
  journalled_materials_ = reader_.materials().size();
  CAIRN_TRY(current_names());
  return learn_materials();
}

Result<std::shared_ptr<const MaterialNames>> SaveStream::current_names() {
  const std::scoped_lock lock(names_mutex_);
  if (const auto known = world_.names(); reader_.materials().size() != known->table()->size()) {
    CAIRN_ASSIGN(MaterialNames::Table table, reader_.materials().table());
    world_.file().add_names(MaterialNames(std::move(table), *known));
  }
  return world_.names();
}

Result<void> SaveStream::learn_materials() {
  const std::shared_ptr<const MaterialNames> names = world_.names();
  const MaterialList& table = *names->table();
  world_.writer().use_names(names);
  const auto fresh = std::span(table).subspan(std::exchange(journalled_materials_, table.size()));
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
  CAIRN_TRY(pack(work));
  return work;
}

Result<void> SaveStream::pack(Work& work) {
  CAIRN_ASSIGN(const std::shared_ptr<const MaterialNames> names, current_names());
  CAIRN_TRY(parallel_for(work.tile.chunks.size(), [&](std::size_t i) -> Result<void> {
    PackedChunk& chunk = work.tile.chunks[i];
    if (chunk.slot.is_uniform()) return {};
    EncodedChunk record = pack_chunk(std::get<Chunk>(chunk.slot.content), *names, world_.file().packer());
    chunk.frame = std::move(record.frame);
    chunk.states = std::move(record.states);
    return {};
  }));
  if (journal_ != nullptr) work.journal_entry = encode_tile(work.tile, *names);
  return {};
}

Result<Blocks> SaveStream::write_tile(Work& work, Source& source) {
  CAIRN_TRY(learn_materials());
  CAIRN_TRY(reader_.report(work.tile.omissions, source));
  if (!work.journal_entry.empty()) CAIRN_TRY(journal_->append(work.stamp, work.journal_entry));
  Blocks voxels;
  for (auto next = work.tile.chunks.begin(); next != work.tile.chunks.end();) {
    PackedBlock block{.cell = next->index >> 2};
    const std::optional<Metadata> tree = next->tree;
    for (; next != work.tile.chunks.end() && (next->index >> 2) == block.cell && next->tree == tree; ++next) {
      block.node.add(child_number(next->index), std::move(next->slot));
      block.records.push_back({std::move(next->frame), std::move(next->states)});
    }
    CAIRN_ASSIGN(Blocks written, write_packed_blocks(world_, {&block, 1}));
    std::ranges::move(written, std::back_inserter(tree ? metadata_[*tree] : voxels));
  }
  return voxels;
}

Result<WorldState> SaveStream::run(WorldState state, const ProgressCallback& progress, bool full_detail_only) {
  Source source = state.source;
  CAIRN_TRY(reader_.report(reader_.plan().omissions, source));
  CAIRN_TRY(recall_materials());
  const std::uint64_t total = reader_.chunk_count(reader_.tiles());
  ProgressRange progress_range{progress, "", 0, full_detail_only ? 1 : kPiecesShare};
  std::uint64_t done = 0;
  FullDetail full_detail{.pieces = {reader_.tiles().begin(), reader_.tiles().end()},
                         .job_bytes = SaveReader::kGenerousTileBytes,
                         .has_coarser_tiers = !full_detail_only};
  std::ranges::sort(full_detail.pieces, StripOrder{});
  full_detail.prepare = [&](std::size_t i) -> Result<FullDetail::Write> {
    CAIRN_ASSIGN(Work read, read_tile(full_detail.pieces[i]));
    return [&, i, work = std::move(read)]() mutable -> Result<Blocks> {
      CAIRN_ASSIGN(Blocks blocks, write_tile(work, source));
      const std::uint64_t chunks = reader_.chunk_count({&full_detail.pieces[i], 1});
      done += chunks;
      if (work.resumed) resumed_chunks_ += chunks;
      progress_range.stage = fmt::format("chunk {} of {}", with_commas(done), with_commas(total));
      // Leave out resumed chunks. They take almost no time, and would make the estimate too optimistic.
      const auto left = static_cast<double>(total - done);
      const auto made = static_cast<double>(done - resumed_chunks_);
      CAIRN_TRY(progress_range.report(made, std::max(made + left, 1.0)));
      return blocks;
    };
  };
  CAIRN_ASSIGN(state, write_with_ladder(world_, std::move(state), full_detail, progress_range));
  CAIRN_TRY(reader_.conclude(source));
  state.source = std::move(source);
  state.material_table = world_.names()->table();
  for (auto& [tree, blocks] : metadata_)
    state.set_tree(tree, tree_over(std::move(blocks), world_.source(), kMetadataTier));
  return state;
}

}  // namespace cairn::minecraft
