#include "edit/brush.hpp"

#include "base/error.hpp"

namespace cairn {
namespace {

using PlaceVisitor = std::function<Result<void>(Vec3i)>;

/// Bisects `chunks` recursively, so that a long thin brush costs only the chunks that it touches, and not its bounds.
/// The upper half comes first, because an uncoloured voxel takes its colour from the top of its run.
Result<void> visit_touched(const Brush& brush, const Box& chunks, const PlaceVisitor& visit) {
  if (!brush.may_touch({chunk_box(chunks.min).min, chunk_box(chunks.max).max})) return {};
  if (chunks.min == chunks.max) return visit(chunks.min);
  const Vec3i extent = chunks.max - chunks.min;
  const int axis = std::max({0, 1, 2}, [&](int a, int b) { return extent[a] < extent[b]; });
  Box low = chunks;
  Box high = chunks;
  low.max[axis] = chunks.min[axis] + extent[axis] / 2;
  high.min[axis] = low.max[axis] + 1;
  CAIRN_TRY(visit_touched(brush, high, visit));
  return visit_touched(brush, low, visit);
}

}  // namespace

Result<Brush> prepare_brush(const Edit& edit, WorldState& world) {
  return std::visit([&](const auto& each) { return brush_for(each, world); }, edit);
}

std::size_t batch_size_for(const WorldState& world) {
  constexpr std::uint64_t kCapPerChunk = 512 << 10;
  return static_cast<std::size_t>(std::clamp<std::uint64_t>(world.memory_cap / kCapPerChunk, 32, 4096));
}

Result<void> for_each_batch(const Brush& brush, const WorldState& world,
                            const std::function<Result<void>(std::span<const Vec3i>)>& work) {
  if (brush.bounds.empty()) return {};
  const std::size_t most = batch_size_for(world);
  std::vector<Vec3i> batch;
  const PlaceVisitor gather = [&](Vec3i place) -> Result<void> {
    batch.push_back(place);
    return batch.size() < most ? Result<void>() : work(std::exchange(batch, {}));
  };
  if (brush.fills_air) {
    CAIRN_TRY(visit_touched(brush, brush.bounds.at_tier(kChunkShift), gather));
  } else {
    CAIRN_TRY(world.tiers[0].for_each_chunk(brush.bounds, [&](Vec3i place, const Slot& /*slot*/) {
      return brush.may_touch(chunk_box(place)) ? gather(place) : Result<void>();
    }));
  }
  return batch.empty() ? Result<void>() : work(batch);
}

}  // namespace cairn
