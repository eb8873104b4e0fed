#include "formats/common/dense.hpp"

#include <glm/common.hpp>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "store/world_sink.hpp"
#include "world/chunk_draft.hpp"
#include "world/column_reader.hpp"

namespace cairn {
namespace {

/// Maps the cells of a box to offsets in an RGBA array in C order.
struct DenseLayout {
  explicit DenseLayout(const Box& cells)
      : box(cells), stride(4 * size_of(box).y * size_of(box).z, 4 * size_of(box).z, 4) {}

  std::size_t offset(Vec3i cell) const {
    const Vec3l steps = (Vec3l(cell) - Vec3l(box.min)) * stride;
    return steps.x + steps.y + steps.z;
  }

  Box box;
  Vec3l stride;
};

Chunk read_dense_chunk(const Box& box, int axis, const RowReader& read_row, Vec3i place) {
  const Box part = part_in_chunk(box, place);
  std::array<Voxel, kChunkSize> voxels;
  const auto row = std::span(voxels).first(part.max[axis] - part.min[axis] + 1);
  ChunkDraft draft;
  for (Vec3i first = part.min; first[2 - axis] <= part.max[2 - axis]; ++first[2 - axis]) {
    for (first.y = part.min.y; first.y <= part.max.y; ++first.y) {
      read_row(place * kChunkSize + first, row);
      for (Vec3i cell = first; const Voxel voxel : row) {
        if (!voxel.is_air()) draft.set(cell, voxel);
        ++cell[axis];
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
  std::array<Voxel, kChunkSize> run_tops;  // Caches the top of the current run for each z.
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

Result<WorldState> read_dense(const Box& box, int axis, const RowReader& read_row, std::vector<Material> materials,
                              const Reading& reading) {
  constexpr std::int64_t kMaxDenseChunks = 1 << 22;
  const Box places = box.at_tier(kChunkShift);
  const Vec3l across = size_of(places);
  const std::int64_t total = across.x * across.y * across.z;
  if (total > kMaxDenseChunks)
    return fail(ErrorCode::too_large, "the array passes the limit of {} chunks of 32 cells a side", kMaxDenseChunks);

  WorldSink sink({.material_table = std::make_shared<const MaterialList>(std::move(materials))}, reading.options);
  // The pages of the array that a batch reads are several times as large as the chunks that it makes.
  const auto batch = static_cast<std::int64_t>(std::max<std::size_t>(sink.batch_size() / 4, 16));
  for (std::int64_t first = 0; first < total; first += batch) {
    std::vector<PlacedChunk> chunks(std::min(batch, total - first));
    CAIRN_TRY(parallel_for(chunks.size(), [&](std::size_t i) -> Result<void> {
      const std::int64_t number = first + static_cast<std::int64_t>(i);
      Vec3i place = places.min;
      place[axis] += static_cast<int>(number % across[axis]);
      place.y += static_cast<int>(number / across[axis] % across.y);
      place[2 - axis] += static_cast<int>(number / across[axis] / across.y);
      chunks[i] = {place, read_dense_chunk(box, axis, read_row, place)};
      return {};
    }));
    reading.drop_pages();
    CAIRN_TRY(sink.put(std::move(chunks)));
    CAIRN_TRY(sink.report("reading", static_cast<double>(first + batch), static_cast<double>(total)));
  }
  return sink.finish();
}

Result<void> write_dense(const Index& index, std::span<const Material> materials, const Box& box,
                         const std::function<Result<void>(Bytes)>& write, std::int64_t piece_cells) {
  if (box.empty()) return {};

  // A piece is whole planes, or whole rows of one plane, or part of one row, so it is always contiguous in the file.
  const Vec3l size = size_of(box);
  const Vec3l step =
      glm::clamp(Vec3l(piece_cells / size.z / size.y, piece_cells / size.z, piece_cells), Vec3l(1), size);
  const Vec3l pieces = (size + step - Vec3l(1)) / step;
  std::vector<std::uint8_t> rgba;
  for (std::int64_t number = 0; number < pieces.x * pieces.y * pieces.z; ++number) {
    const Vec3l piece(number / pieces.z / pieces.y, number / pieces.z % pieces.y, number % pieces.z);
    const Vec3l first = Vec3l(box.min) + piece * step;
    const DenseLayout layout({first, glm::min(first + step - Vec3l(1), Vec3l(box.max))});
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
