#include "voxelize/chunk_jobs.hpp"

#include <cmath>
#include <glm/common.hpp>
#include <set>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "store/world_sink.hpp"

namespace cairn::voxelizer {
namespace {

constexpr double kMaxSide = 1 << 16;
constexpr double kMaxArea = 0x1p32;

}  // namespace

Result<void> check_extent(Vec3d low, Vec3d high, double area) {
  const auto most = [](Vec3d v) { return std::max({v.x, v.y, v.z}); };
  const auto refuse = [](std::string_view what, double value, double limit) {
    return fail(ErrorCode::too_large, "{} would be {:.4g} voxels, past the limit of {:.0f}; use larger voxels", what,
                value, limit);
  };
  const double distance = most(glm::max(glm::abs(low), glm::abs(high)));
  if (!(most(high - low) <= kMaxSide)) return refuse("its longest side", most(high - low), kMaxSide);
  if (!(distance <= kMaxDistance)) return refuse("its distance from the origin", distance, kMaxDistance);
  if (!(area <= kMaxArea)) return refuse("its surface", area, kMaxArea);
  return {};
}

Result<void> check_voxel_size(double size) {
  if (std::isnormal(size) && size > 0) return {};
  return fail(ErrorCode::invalid_argument, "the voxel size must be a number above 0, not {}", size);
}

void add_touched_chunks(const Box& cells, const std::function<bool(const Box&)>& touches, std::vector<Vec3i>& chunks) {
  if (cells.empty() || !touches(cells)) return;
  const Vec3i first = chunk_of(cells.min);
  const Vec3i spread = chunk_of(cells.max) - first;
  if (spread == Vec3i(0)) {
    chunks.push_back(first);
    return;
  }
  int axis = spread.x >= spread.y ? 0 : 1;
  if (spread.z > spread[axis]) axis = 2;
  Box lower = cells;
  Box upper = cells;
  upper.min[axis] = (first[axis] + (spread[axis] + 1) / 2) * kChunkSize;
  lower.max[axis] = upper.min[axis] - 1;
  add_touched_chunks(lower, touches, chunks);
  add_touched_chunks(upper, touches, chunks);
}

Result<Bins> Bins::sort(std::size_t parts, const std::function<void(std::uint32_t, std::vector<Vec3i>&)>& add_chunks) {
  constexpr std::size_t kSlices = 32;
  std::vector<Bins> slices(kSlices);
  CAIRN_TRY(parallel_for(kSlices, [&](std::size_t slice) -> Result<void> {
    std::vector<Vec3i> chunks;
    for (auto part = static_cast<std::uint32_t>(parts * slice / kSlices); part < parts * (slice + 1) / kSlices;
         ++part) {
      chunks.clear();
      add_chunks(part, chunks);
      for (const Vec3i chunk : chunks) slices[slice].parts_[chunk].push_back(part);
    }
    return {};
  }));
  Bins all;
  for (Bins& slice : slices) {
    all.parts_.merge(slice.parts_);  // This leaves the chunks that both have in `slice`.
    for (const auto& [chunk, later] : slice.parts_) {
      std::vector<std::uint32_t>& earlier = all.parts_[chunk];
      earlier.insert(earlier.end(), later.begin(), later.end());
    }
    slice = {};
  }
  return all;
}

std::span<const std::uint32_t> Bins::parts_in(Vec3i chunk) const {
  const auto found = parts_.find(chunk);
  return found != parts_.end() ? found->second : std::span<const std::uint32_t>();
}

std::vector<Vec3i> Bins::blocks() const {
  std::set<Vec3i, CellOrder> found;
  for (const auto& [chunk, parts] : parts_) found.insert(chunk >> 2);
  return {found.begin(), found.end()};
}

Result<WorldState> paint_world(WorldState state, std::span<const Vec3i> blocks,
                               const std::function<Chunk(Vec3i)>& paint, const OpenOptions& options) {
  // A block that is full of different colours takes 8 MiB.
  constexpr std::uint64_t kCapForEachBlock = 32 << 20;
  CAIRN_TRY(Store::check_cap(options.max_memory));
  WorldSink sink(std::move(state), options);
  const std::size_t batch = std::clamp<std::uint64_t>(options.max_memory / kCapForEachBlock, 1, 64);
  for (std::size_t first = 0; first < blocks.size(); first += batch) {
    const std::size_t count = std::min(batch, blocks.size() - first);
    const auto place = [&](std::size_t i) {
      return blocks[first + i / kChildren] * 4 + child_position(static_cast<int>(i % kChildren));
    };
    std::vector<PlacedChunk> chunks(count * kChildren);
    CAIRN_TRY(parallel_for(chunks.size(), [&](std::size_t i) -> Result<void> {
      chunks[i] = {place(i), paint(place(i))};
      return {};
    }));
    std::erase_if(chunks, [](const PlacedChunk& placed) { return placed.chunk.is_air(); });
    CAIRN_TRY(sink.put(std::move(chunks)));
    CAIRN_TRY(sink.report("voxelizing", static_cast<double>(first + count), static_cast<double>(blocks.size())));
  }
  return sink.finish();
}

}  // namespace cairn::voxelizer
