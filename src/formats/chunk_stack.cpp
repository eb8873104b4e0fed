#include "formats/chunk_stack.hpp"

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "formats/afford.hpp"
#include "world/tier_counts.hpp"

namespace cairn {
namespace {

constexpr std::uint64_t kUsualGridCells = 1 << 24;

}  // namespace

ChunkStack::ChunkStack(int height) : height_(height), drafts_(chunks_across(height)), buried_(drafts_.size()) {}

std::vector<PlacedChunk> ChunkStack::finish(int chunk_x, int chunk_z) {
  std::vector<PlacedChunk> chunks;
  for (int y = 0; y < std::ssize(drafts_); ++y) {
    if (!buried_[y].none()) drafts_[y].fill(buried_[y], Voxel::uncolored());
    if (Chunk chunk = drafts_[y].finish(); !chunk.is_air()) chunks.push_back({{chunk_x, y, chunk_z}, std::move(chunk)});
  }
  return chunks;
}

Result<WorldState> build_stacks(Vec3i size, const std::function<void(ChunkStack&, const Box&)>& fill,
                                std::vector<Material> materials, Allowance& allowance) {
  const std::uint64_t columns = static_cast<std::uint64_t>(size.x) * size.z;
  CAIRN_TRY(allowance.work(columns, 30));
  const std::size_t across = chunks_across(size.x);
  std::vector<std::vector<PlacedChunk>> stacks(across * chunks_across(size.z));
  const auto make = [&](std::size_t number) -> Result<void> {
    const Vec3i place(number % across, 0, number / across);
    ChunkStack stack(size.y);
    fill(stack, chunk_box(place).clipped({{0, 0, 0}, {size.x - 1, 0, size.z - 1}}));
    stacks[number] = stack.finish(place.x, place.z);
    for (const PlacedChunk& placed : stacks[number]) CAIRN_TRY(afford_chunk(placed.chunk, allowance));
    return {};
  };
  CAIRN_TRY(parallel_for(stacks.size(), make));
  std::vector<PlacedChunk> chunks;
  for (auto& stack : stacks) std::ranges::move(stack, std::back_inserter(chunks));

  // A buried cell that lies open searches its column for a colour. A grid of the usual size cannot have too many.
  if (columns * size.y > kUsualGridCells) {
    CAIRN_ASSIGN(const TierCounts counts, Index{}.with(chunks).and_then(counts_of));
    CAIRN_TRY(allowance.work(counts.exposed_faces, 8 + size.y / 16));
  }
  return afford_world(std::move(chunks), std::move(materials), allowance);
}

}  // namespace cairn
