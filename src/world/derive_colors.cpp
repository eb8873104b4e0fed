#include "world/derive_colors.hpp"

#include "base/error.hpp"
#include "world/chunk_draft.hpp"
#include "world/neighbors.hpp"

namespace cairn {
namespace {

bool is_solid_block(const Chunk& chunk) { return chunk.is_uniform() && chunk.uniform().in(Layer::opaque); }

/// The opaque cells with a side that nothing opaque covers.
ChunkMask uncovered_cells(const Chunk& chunk, const Neighbors& neighbors) {
  const ChunkMask opaque = chunk.mask(Layer::opaque);
  ChunkMask buried = opaque;
  for (int face = 0; face < 6; ++face) {
    buried &= covered(opaque, neighbors[face], static_cast<Face>(face), Layer::opaque);
  }
  return opaque & ~buried;
}

/// Returns the uncoloured cells among `cells`.
BrickMask uncolored_among(const Brick& brick, const BrickMask& cells) {
  const BrickMask detail = cells & brick.detail();
  BrickMask found = brick.fill().is_uncolored() ? cells & ~detail : BrickMask{};
  if (brick.has_uncolored_detail()) {
    detail.for_each([&](int cell) {
      if (brick.at(cell).is_uncolored()) found.set(cell);
    });
  }
  return found;
}

/// Colours `cells` of the brick whose first cell is `corner`.
Result<void> derive_brick(BrickDraft& draft, Vec3i corner, const BrickMask& cells, RunColors& colors,
                          std::span<const Material> materials) {
  for (int z = 0; z < kBrickSize; ++z) {
    for (std::uint64_t left = cells.words[z]; left != 0; left &= left - 1) {
      const int cell = 64 * z + std::countr_zero(left);
      CAIRN_ASSIGN(const Voxel shown, colors.at(corner + cell_position(cell)));
      if (const auto color = shown.color(materials)) draft.set(cell, Voxel::derived(*color));
    }
  }
  return {};
}

Result<std::optional<Chunk>> derive_chunk(const Index& index, Vec3i place, const Index& before,
                                          std::span<const Material> materials) {
  CAIRN_ASSIGN(const Chunk chunk, index.chunk(place));
  if (!chunk.has_uncolored()) return std::nullopt;
  CAIRN_ASSIGN(const Neighbors neighbors, neighbors_of(index, place));
  if (is_solid_block(chunk) && std::ranges::all_of(neighbors, is_solid_block)) return std::nullopt;

  const ChunkMask uncovered = uncovered_cells(chunk, neighbors);
  RunColors reader(before, index);
  std::optional<ChunkDraft> draft;
  for (int number = 0; number < kChildren; ++number) {
    const Brick brick = chunk.brick(number);
    if (brick.is_air()) continue;
    const BrickMask cells = uncolored_among(brick, brick_part(uncovered, number));
    if (cells.none()) continue;
    if (!draft) draft.emplace(chunk);
    const Vec3i corner = place * kChunkSize + child_position(number) * kBrickSize;
    CAIRN_TRY(derive_brick(draft->brick(number), corner, cells, reader, materials));
  }
  return draft ? std::optional(draft->finish()) : std::nullopt;
}

}  // namespace

Result<Voxel> RunColors::at(Vec3i cell) {
  CAIRN_ASSIGN(const Voxel old, before_.at(cell));
  return (old.is_uncolored() ? before_ : after_).surface(cell);
}

Result<Index> derive_colors(const Index& index, std::span<const Vec3i> chunks, const Index& before,
                            std::span<const Material> materials) {
  return with_each(index, chunks, [&](Vec3i place) { return derive_chunk(index, place, before, materials); });
}

}  // namespace cairn
