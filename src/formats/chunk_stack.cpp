#include "formats/chunk_stack.hpp"

#include "base/error.hpp"
#include "base/parallel.hpp"

namespace cairn {

ChunkStack::ChunkStack(int height) : height_(height), drafts_(chunks_across(height)), buried_(drafts_.size()) {}

std::vector<PlacedChunk> ChunkStack::finish(int chunk_x, int chunk_z) {
  std::vector<PlacedChunk> chunks;
  for (int y = 0; y < std::ssize(drafts_); ++y) {
    if (!buried_[y].none()) drafts_[y].fill(buried_[y], Voxel::uncolored());
    if (Chunk chunk = drafts_[y].finish(); !chunk.is_air()) chunks.push_back({{chunk_x, y, chunk_z}, std::move(chunk)});
  }
  return chunks;
}

Result<std::vector<PlacedChunk>> build_stacks(Vec3i size, const std::function<void(ChunkStack&, const Box&)>& fill) {
  const std::size_t across = chunks_across(size.x);
  std::vector<std::vector<PlacedChunk>> stacks(across * chunks_across(size.z));
  CAIRN_TRY(parallel_for(stacks.size(), [&](std::size_t number) -> Result<void> {
    const Vec3i place(number % across, 0, number / across);
    ChunkStack stack(size.y);
    fill(stack, chunk_box(place).clipped({{0, 0, 0}, {size.x - 1, 0, size.z - 1}}));
    stacks[number] = stack.finish(place.x, place.z);
    return {};
  }));
  std::vector<PlacedChunk> chunks;
  for (auto& stack : stacks) std::ranges::move(stack, std::back_inserter(chunks));
  return chunks;
}

}  // namespace cairn
