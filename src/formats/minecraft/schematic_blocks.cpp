#include "formats/minecraft/schematic_blocks.hpp"

#include "base/parallel.hpp"

namespace cairn::minecraft {

Result<void> SchematicBlocks::set(Vec3i cell, Voxel voxel) {
  if (brick_ == nullptr || (cell >> kBrickShift) != brick_place_) CAIRN_TRY(open_brick(cell));
  if (const Voxel was = brick_->at(cell_number(cell)); !was.is_air() && was != voxel) ++replaced_;
  brick_->set(cell_number(cell), voxel);
  return {};
}

Result<void> SchematicBlocks::open_brick(Vec3i cell) {
  if (open_bytes_ > reading_.options.max_memory / 4) CAIRN_TRY(pack());
  auto open = open_.find(chunk_of(cell));
  if (open == open_.end()) {
    CAIRN_TRY(reading_.budget.work(4000));
    CAIRN_ASSIGN(Chunk earlier, sink_.index().chunk(chunk_of(cell)));
    open_bytes_ += sizeof(OpenChunk) + earlier.memory_bytes();
    open = open_.try_emplace(chunk_of(cell), ChunkDraft(std::move(earlier))).first;
  }
  const std::uint64_t bit = std::uint64_t{1} << brick_number(cell);
  if ((open->second.open_bricks & bit) == 0) open_bytes_ += sizeof(BrickDraft);
  open->second.open_bricks |= bit;
  brick_ = &open->second.draft.brick(brick_number(cell));
  brick_place_ = cell >> kBrickShift;
  return {};
}

Result<void> SchematicBlocks::pack() {
  std::vector<PlacedChunk> chunks;
  chunks.reserve(open_.size());
  for (const auto& open : open_) chunks.push_back({open.first});
  CAIRN_TRY(parallel_for(chunks.size(), [&](std::size_t i) -> Result<void> {
    chunks[i].chunk = open_.at(chunks[i].index).draft.finish();
    return {};
  }));
  open_.clear();
  open_bytes_ = 0;
  brick_ = nullptr;
  CAIRN_ASSIGN(MaterialNames::Table table, materials_.table());
  sink_.grow_materials(std::move(table));
  return sink_.put(std::move(chunks));
}

Result<void> SchematicBlocks::fill(Vec3i corner, Vec3i size, const ReadRun& read_run) {
  constexpr std::size_t kCellsBetweenReports = std::size_t{256} * kSectionCells;
  const auto volume = static_cast<std::size_t>(volume_of(size));
  std::vector<Voxel> voxels(std::min<std::size_t>(volume, kSectionCells));
  Vec3i at(0);
  for (std::size_t first = 0; first < volume; first += voxels.size()) {
    const auto run = std::span(voxels).first(std::min(voxels.size(), volume - first));
    CAIRN_TRY(read_run(first, run));
    for (const Voxel voxel : run) {
      if (!voxel.is_air()) CAIRN_TRY(set(corner + at, voxel));
      if (++at.x < size.x) continue;
      at.x = 0;
      if (++at.z < size.z) continue;
      at.z = 0;
      // Flush each finished layer of chunks, because this box will not write to it again.
      if (++at.y; volume > kCellsBetweenReports && (corner.y + at.y) % kChunkSize == 0) CAIRN_TRY(pack());
    }
    if (first % kCellsBetweenReports != 0) continue;
    reading_.drop_pages();
    progress_ = std::max(progress_, static_cast<double>(first) / static_cast<double>(volume));
    CAIRN_TRY(sink_.report("reading", progress_, 1));
  }
  return {};
}

Result<WorldState> SchematicBlocks::finish(MetadataLeaves metadata) {
  CAIRN_TRY(pack());
  CAIRN_TRY(sink_.put_metadata(std::move(metadata)));
  return sink_.finish();
}

}  // namespace cairn::minecraft
