#include "voxelize/inside.hpp"

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "world/flood_fill.hpp"

namespace cairn::voxelizer {
namespace {

constexpr int kLastCell = kChunkSize - 1;
constexpr int kMaxFilledSide = 8192;

ChunkMask cells_on(const Inside::Sides& sides) {
  ChunkMask cells;
  for (int z = 0; z < kChunkSize; ++z) {
    cells.words[column_number(0, z)] |= sides[0].words[z];
    cells.words[column_number(kLastCell, z)] |= sides[1].words[z];
    cells.words[column_number(z, 0)] |= sides[4].words[z];
    cells.words[column_number(z, kLastCell)] |= sides[5].words[z];
    for (int x = 0; x < kChunkSize; ++x)
      cells.words[column_number(x, z)] |= (sides[2].words[z] >> x & 1) | (sides[3].words[z] >> x & 1) << kLastCell;
  }
  return cells;
}

Inside::Sides sides_of(const ChunkMask& cells) {
  Inside::Sides sides;
  for (int z = 0; z < kChunkSize; ++z) {
    sides[0].words[z] = cells.words[column_number(0, z)];
    sides[1].words[z] = cells.words[column_number(kLastCell, z)];
    sides[4].words[z] = cells.words[column_number(z, 0)];
    sides[5].words[z] = cells.words[column_number(z, kLastCell)];
    for (int x = 0; x < kChunkSize; ++x) {
      sides[2].words[z] |= (cells.words[column_number(x, z)] & 1) << x;
      sides[3].words[z] |= (cells.words[column_number(x, z)] >> kLastCell) << x;
    }
  }
  return sides;
}

/// Returns the air of a chunk that is connected to `sides`.
ChunkMask flooded(const Inside::Sides& sides, const ChunkMask& walls) {
  const ChunkMask entering = cells_on(sides) & ~walls;
  std::vector<std::pair<int, std::uint32_t>> seeds;
  for (int column = 0; column < kChunkSize * kChunkSize; ++column) {
    if (entering.words[column] != 0) seeds.emplace_back(column, entering.words[column]);
  }
  ChunkMask unreached = ~walls;
  flood_fill(unreached, seeds);
  return ~(unreached | walls);
}

}  // namespace

Result<Inside> Inside::find(const Box& cells, const Bins& bins, const Walls& walls) {
  const Vec3d size = cells.max - cells.min + 1;
  if (size.x * size.y * size.z > double{kMaxFilledSide} * kMaxFilledSide * kMaxFilledSide) {
    return fail(ErrorCode::too_large, "{} x {} x {} voxels pass the limit for filling, of {} cubed; use larger voxels",
                size.x, size.y, size.z, kMaxFilledSide);
  }
  Inside inside;
  inside.chunks_ = {chunk_of(cells.min) - 1, chunk_of(cells.max) + 1};
  inside.states_.resize(inside.place_of(inside.chunks_.max) + 1);
  for_each_cell(inside.chunks_, [&](Vec3i chunk) {
    if (!bins.parts_in(chunk).empty()) inside.states_[inside.place_of(chunk)] = State::walled;
  });

  Sides whole;
  whole.fill(Side::all());
  inside.enter(inside.chunks_.min, 0, Side::all());
  while (!inside.open_.empty() || !inside.queued_.empty()) {
    // Open space goes first, so that most chunks with walls are flooded only once.
    if (inside.open_.empty()) CAIRN_TRY(inside.flood_queued(walls));
    for (const Vec3i chunk : std::exchange(inside.open_, {})) inside.leave(chunk, whole);
  }
  return inside;
}

ChunkMask Inside::cells_in(Vec3i chunk, const ChunkMask& walls) const {
  const auto found = settled_.find(chunk);
  return found == settled_.end() ? ~walls : ~(walls | flooded(found->second, walls));
}

std::vector<Vec3i> Inside::blocks() const {
  std::vector<Vec3i> found;
  for_each_cell(chunks_.at_tier(2), [&](Vec3i block) {
    bool any = false;
    for_each_cell(chunks_.clipped({block * 4, block * 4 + 3}),
                  [&](Vec3i chunk) { any = any || states_[place_of(chunk)] != State::outside; });
    if (any) found.push_back(block);
  });
  return found;
}

std::size_t Inside::place_of(Vec3i chunk) const {
  const Vec3l size = chunks_.max - chunks_.min + 1;
  const Vec3l at = chunk - chunks_.min;
  return static_cast<std::size_t>((at.z * size.x + at.x) * size.y + at.y);
}

void Inside::enter(Vec3i chunk, int face, const Side& cells) {
  if (!chunks_.contains(chunk)) return;
  State& state = states_[place_of(chunk)];
  if (state == State::outside || cells.none()) return;
  if (state == State::unreached) {
    state = State::outside;
    open_.push_back(chunk);
    return;
  }
  Side& settled = settled_[chunk][face];
  if ((cells & ~settled).none()) return;
  settled |= cells;
  if (std::exchange(state, State::queued) == State::walled) queued_.push_back(chunk);
}

void Inside::leave(Vec3i chunk, const Sides& reached) {
  for (int face = 0; face < 6; ++face) enter(chunk + normal(static_cast<Face>(face)), face ^ 1, reached[face]);
}

Result<void> Inside::flood_queued(const Walls& walls) {
  constexpr std::size_t kBatch = 1024;
  const std::size_t count = std::min(queued_.size(), kBatch);
  const std::vector<Vec3i> batch(queued_.end() - static_cast<std::ptrdiff_t>(count), queued_.end());
  queued_.resize(queued_.size() - count);
  std::vector<Sides> reached(count);
  CAIRN_TRY(parallel_for(count, [&](std::size_t i) -> Result<void> {
    const ChunkMask solid = walls(batch[i]);
    Sides& settled = settled_.at(batch[i]);
    const ChunkMask air = flooded(settled, solid);
    reached[i] = sides_of(air);
    settled = sides_of(air | solid);
    states_[place_of(batch[i])] = State::walled;
    return {};
  }));
  for (std::size_t i = 0; i < count; ++i) leave(batch[i], reached[i]);
  return {};
}

}  // namespace cairn::voxelizer
