#include "formats/dense.hpp"

#include <glm/common.hpp>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "formats/afford.hpp"
#include "formats/cursor.hpp"
#include "world/chunk_draft.hpp"
#include "world/column_reader.hpp"

namespace cairn {
namespace {

/// Where an array keeps the cells of a box.
struct DenseLayout {
  DenseLayout(const Box& cells, ArrayOrder order) : box(cells) {
    const Vec3l size = size_of(box);
    stride = order == ArrayOrder::c ? Vec3l(4 * size.y * size.z, 4 * size.z, 4) : Vec3l(1, size.x, size.x * size.y);
    channel = order == ArrayOrder::c ? 1 : size.x * size.y * size.z;
  }

  std::size_t offset(Vec3i cell) const {
    const Vec3l steps = (Vec3l(cell) - Vec3l(box.min)) * stride;
    return steps.x + steps.y + steps.z;
  }

  Box box;
  Vec3l stride{};
  std::size_t channel;
};

Chunk read_dense_chunk(Bytes rgba, const DenseLayout& layout, Vec3i place) {
  const Box part = part_in_chunk(layout.box, place);
  ChunkDraft draft;
  for (int x = part.min.x; x <= part.max.x; ++x) {
    for (int y = part.min.y; y <= part.max.y; ++y) {
      std::size_t at = layout.offset(place * kChunkSize + Vec3i(x, y, part.min.z));
      for (int z = part.min.z; z <= part.max.z; ++z, at += layout.stride.z) {
        const auto channel = [&](std::size_t number) { return rgba[at + number * layout.channel]; };
        if (channel(3) != 0) draft.set({x, y, z}, Voxel::colored({channel(0), channel(1), channel(2)}, channel(3)));
      }
    }
  }
  return draft.finish();
}

/// Writes one chunk's solid cells into `rgba`, which starts as air.
Result<void> write_dense_chunk(const Index& index, std::span<const Material> materials, Vec3i place,
                               const DenseLayout& layout, std::span<std::uint8_t> rgba) {
  CAIRN_ASSIGN(const Chunk chunk, index.chunk(place));
  const Box part = part_in_chunk(layout.box, place);
  ColumnReader reader(index);
  std::array<Voxel, kChunkSize> run_tops;  // For each z, once it has been needed in the present run.
  const auto write_row = [&](int x, int y) -> Result<void> {
    for (int z = part.min.z; z <= part.max.z; ++z) {
      const Vec3i cell = place * kChunkSize + Vec3i(x, y, z);
      const Voxel voxel = chunk.at(cell);
      if (voxel.is_air()) run_tops[z] = {};
      if (!voxel.in(Layer::visible)) continue;
      if (voxel.is_uncolored() && run_tops[z].is_air()) {
        CAIRN_ASSIGN(run_tops[z], reader.surface(cell));
      }
      const Color color = (voxel.is_uncolored() ? run_tops[z] : voxel).color(materials).value_or(kEarthColor);
      const std::array bytes{color.r, color.g, color.b, voxel.opacity(materials)};
      std::memcpy(&rgba[layout.offset(cell)], bytes.data(), bytes.size());
    }
    return {};
  };
  for (int x = part.min.x; x <= part.max.x; ++x) {
    run_tops.fill({});
    for (int y = part.max.y; y >= part.min.y; --y) CAIRN_TRY(write_row(x, y));
  }
  return {};
}

}  // namespace

Result<WorldState> read_dense(Bytes rgba, Vec3i size, Vec3i origin, ArrayOrder order, Allowance& allowance) {
  if (std::min({size.x, size.y, size.z}) < 0 || dense_bytes(size) != static_cast<double>(rgba.size())) {
    return fail(ErrorCode::invalid_argument, "{} bytes are not 4 for each of {} x {} x {} voxels",
                with_commas(rgba.size()), size.x, size.y, size.z);
  }
  if (rgba.empty()) return WorldState{};
  const Vec3l last = Vec3l(origin) + Vec3l(size) - Vec3l(1);
  if (last != Vec3l(Vec3i(last))) return fail(ErrorCode::too_large, "the array reaches past 32-bit coordinates");

  const DenseLayout layout({origin, last}, order);
  const Vec3l places = size_of(layout.box.at_tier(kChunkShift));
  CAIRN_TRY(allowance.work(rgba.size() / 4, 2));
  CAIRN_TRY(allowance.work(places.x * places.y * places.z, 500));
  std::vector<PlacedChunk> chunks;
  for_each_cell(layout.box.at_tier(kChunkShift), [&](Vec3i place) { chunks.push_back({place}); });
  CAIRN_TRY(parallel_for(chunks.size(), [&](std::size_t i) -> Result<void> {
    chunks[i].chunk = read_dense_chunk(rgba, layout, chunks[i].index);
    return afford_chunk(chunks[i].chunk, allowance);
  }));
  return afford_world(std::move(chunks), {}, allowance);
}

Result<void> write_dense(const Index& index, std::span<const Material> materials, const Box& box,
                         const std::function<Result<void>(Bytes)>& write, std::int64_t piece_cells) {
  if (box.empty()) return {};

  // A piece is whole planes, or else whole rows of one plane, or else part of one row: always one stretch of the file.
  const Vec3l size = size_of(box);
  const Vec3l step =
      glm::clamp(Vec3l(piece_cells / size.z / size.y, piece_cells / size.z, piece_cells), Vec3l(1), size);
  const Vec3l pieces = (size + step - Vec3l(1)) / step;
  std::vector<std::uint8_t> rgba;
  for (std::int64_t number = 0; number < pieces.x * pieces.y * pieces.z; ++number) {
    const Vec3l piece(number / pieces.z / pieces.y, number / pieces.z % pieces.y, number % pieces.z);
    const Vec3l first = Vec3l(box.min) + piece * step;
    const DenseLayout layout({first, glm::min(first + step - Vec3l(1), Vec3l(box.max))}, ArrayOrder::c);
    rgba.assign(layout.offset(layout.box.max) + 4, 0);
    CAIRN_ASSIGN(const std::vector<Vec3i> chunks, index.chunks_in(layout.box));
    CAIRN_TRY(parallel_for(chunks.size(), [&](std::size_t i) -> Result<void> {
      return write_dense_chunk(index, materials, chunks[i], layout, rgba);
    }));
    CAIRN_TRY(write(rgba));
  }
  return {};
}

}  // namespace cairn
