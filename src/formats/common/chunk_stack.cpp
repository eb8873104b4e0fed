#include "formats/common/chunk_stack.hpp"

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "store/world_sink.hpp"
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
                                std::vector<Material> materials, const Reading& reading) {
  WorldSink sink({.material_table = std::make_shared<const MaterialList>(std::move(materials))}, reading.options);
  const std::size_t across = chunks_across(size.x);
  const std::size_t total = across * chunks_across(size.z);
  const std::size_t batch = std::max<std::size_t>(sink.batch_size() / std::max(chunks_across(size.y), 1), 1);
  for (std::size_t first = 0; first < total; first += batch) {
    std::vector<std::vector<PlacedChunk>> stacks(std::min(batch, total - first));
    CAIRN_TRY(parallel_for(stacks.size(), [&](std::size_t i) -> Result<void> {
      const Vec3i place((first + i) % across, 0, (first + i) / across);
      ChunkStack stack(size.y);
      fill(stack, chunk_box(place).clipped({{0, 0, 0}, {size.x - 1, 0, size.z - 1}}));
      stacks[i] = stack.finish(place.x, place.z);
      return {};
    }));
    std::vector<PlacedChunk> chunks;
    for (auto& stack : stacks) std::ranges::move(stack, std::back_inserter(chunks));
    reading.drop_pages();
    CAIRN_TRY(sink.put(std::move(chunks)));
    CAIRN_TRY(sink.report("reading", static_cast<double>(first + batch), static_cast<double>(total)));
  }

  // Each exposed uncoloured cell searches its column for a colour. A grid of the usual size cannot have too many.
  if (static_cast<std::uint64_t>(size.x) * size.y * size.z > kUsualGridCells) {
    CAIRN_ASSIGN(const TierCounts counts, counts_of(sink.index()));
    CAIRN_TRY(reading.budget.work(counts.exposed_faces, 8 + size.y / 16));
  }
  CAIRN_TRY(sink.derive_colors());
  return sink.finish();
}

}  // namespace cairn
