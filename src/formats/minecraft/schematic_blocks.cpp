#include "formats/minecraft/schematic_blocks.hpp"

#include "formats/afford.hpp"

namespace cairn::minecraft {

Result<void> SchematicBlocks::set(Vec3i cell, Voxel voxel) {
  ChunkDraft& draft = collector_.draft(chunk_of(cell));
  BrickDraft& brick = draft.brick(brick_number(cell));
  const bool is_new = std::exchange(last_brick_, &brick) != &brick && brick.present().none();
  if (const Voxel was = brick.at(cell_number(cell)); !was.is_air() && was != voxel) ++replaced_;
  brick.set(cell_number(cell), voxel);
  return is_new ? afford_brick_of(draft) : Result<void>();
}

Result<void> SchematicBlocks::afford_brick_of(const ChunkDraft& draft) {
  const std::uint64_t bytes = sizeof(BrickDraft) + (drafts_.insert(&draft).second ? sizeof draft : 0);
  draft_bytes_ += bytes;
  allowance_.spend(1000);
  return allowance_.hold(bytes);
}

Result<void> SchematicBlocks::pack() {
  allowance_.release(std::exchange(draft_bytes_, 0));
  drafts_.clear();
  last_brick_ = nullptr;
  for (PlacedChunk& placed : collector_.finish()) {
    CAIRN_TRY(afford_chunk(placed.chunk, allowance_));
    chunks_.push_back(std::move(placed));
  }
  return {};
}

Result<void> SchematicBlocks::fill(Vec3i corner, Vec3i size, bool alone, const ReadRun& read_run) {
  const auto volume = static_cast<std::size_t>(volume_of(size));
  CAIRN_TRY(allowance_.work(volume));
  std::vector<Voxel> voxels(std::min<std::size_t>(volume, kSectionCells));
  Vec3i at(0);
  for (std::size_t first = 0; first < volume; first += voxels.size()) {
    const auto run = std::span(voxels).first(std::min(voxels.size(), volume - first));
    CAIRN_TRY(read_run(first, run));
    CAIRN_TRY(allowance_.work(run.size() - std::ranges::count(run, Voxel{}), 3));
    for (const Voxel voxel : run) {
      if (!voxel.is_air()) CAIRN_TRY(set(corner + at, voxel));
      if (++at.x < size.x) continue;
      at.x = 0;
      if (++at.z < size.z) continue;
      at.z = 0;
      if (++at.y; alone && (corner.y + at.y) % kChunkSize == 0) CAIRN_TRY(pack());
    }
  }
  return {};
}

Result<Index> SchematicBlocks::finish() {
  CAIRN_TRY(pack());
  CAIRN_TRY(afford_scatter(chunks_, allowance_));
  return Index{}.with(std::move(chunks_));
}

}  // namespace cairn::minecraft
