// Reads many cells at once: a box into an array, or the solid cells one batch at a time.

#include "world/read_box.hpp"

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "base/stream_copy.hpp"
#include "world/column_reader.hpp"
#include "world/world_state.hpp"

namespace cairn {
namespace {

using BrickValues =
    std::array<std::uint32_t, kBrickCells>;  // The bits of each `Substance`, which need no initialising.

/// A piece of work is one chunk across, and up to this many along the array's fastest axis.
constexpr int kRowChunks = 8;
constexpr std::size_t kRowBricks = std::size_t{4} * kRowChunks;

/// An array of this many cells would not stay in the cache.
constexpr std::size_t kLeastStreamedCells = std::size_t{4} << 20;

/// Copies a row of chunks. It takes a row of bricks at a time, and writes each line through them from end to end, so
/// that the array is written in long runs.
class RowReader {
 public:
  RowReader(const Index& index, std::span<const Material> materials, const Box& box, const ReadOptions& options)
      : columns_(index),
        index_(index),
        materials_(materials),
        box_(box),
        options_(options),
        axes_(axes_of(options.order)),
        strides_(array_strides(box, options.order)) {}

  Result<void> read(const Box& cells, Substance* values) {
    const int along = axes_[0];
    const Vec3i first = chunk_of(cells.min);
    for (Vec3i place = first; place[along] <= chunk_of(cells.max)[along]; ++place[along]) {
      CAIRN_ASSIGN(chunks_[place[along] - first[along]], index_.chunk(place));
    }
    const Box bricks = cells.at_tier(kBrickShift);
    Vec3i brick = bricks.min;
    for (; brick[axes_[2]] <= bricks.max[axes_[2]]; ++brick[axes_[2]]) {
      for (brick[axes_[1]] = bricks.min[axes_[1]]; brick[axes_[1]] <= bricks.max[axes_[1]]; ++brick[axes_[1]]) {
        Box row{brick * kBrickSize, brick * kBrickSize + (kBrickSize - 1)};
        row.max[along] = cells.max[along];
        row = row.clipped(cells);
        CAIRN_TRY(unpack_row(row));
        copy_row(row, values);
      }
    }
    end_stream_copies();
    return {};
  }

 private:
  /// A part of every line through a row of bricks: either one value, or cells of an unpacked brick.
  struct Segment {
    int length = 0;
    Substance value;
    const std::uint32_t* cells = nullptr;
  };

  Substance shown(Voxel voxel) const {
    if (!options_.surface_colors || !voxel.is_derived()) return voxel.substance();
    return Substance::colored(voxel.color({}).value_or(Color{}));
  }

  void unpack(const Brick& brick, BrickValues& cells) const {
    const Substance fill = shown(brick.fill());
    const std::uint64_t* present = brick.words(Layer::present);
    for (int column = 0; column < kBrickSize * kBrickSize; ++column) {
      const auto bits = static_cast<std::uint32_t>(present[column / 8] >> (8 * (column % 8)));
      constexpr std::array<std::uint32_t, kBrickSize> kBits{1, 2, 4, 8, 16, 32, 64, 128};
      for (int y = 0; y < kBrickSize; ++y) cells[kBrickSize * column + y] = (bits & kBits[y]) != 0 ? fill.bits() : 0;
    }
    brick.for_each_detail([&](int cell, Voxel voxel) { cells[cell] = shown(voxel).bits(); });
  }

  /// Gives each uncoloured cell of a brick the colour of the top of its run.
  Result<void> color_runs(Vec3i corner, BrickValues& cells) {
    for (int foot = 0; foot < kBrickCells; foot += kBrickSize) {
      std::optional<Substance> run;
      for (int cell = foot; cell < foot + kBrickSize; ++cell) {
        if (cells[cell] == 0) run.reset();
        if (cells[cell] != Substance::uncolored().bits()) continue;
        if (!run) {
          CAIRN_ASSIGN(const Voxel top, columns_.surface(corner + cell_position(cell)));
          const std::optional<Color> color = top.color(materials_);
          run = color ? Substance::colored(*color) : Substance::uncolored();
        }
        cells[cell] = run->bits();
      }
    }
    return {};
  }

  Result<void> unpack_row(const Box& row) {
    const int along = axes_[0];
    segment_count_ = 0;
    std::size_t unpacked = 0;
    Vec3i place = row.min >> kBrickShift;
    for (; place[along] <= row.max[along] >> kBrickShift; ++place[along]) {
      const Vec3i corner = place * kBrickSize;
      const int first = std::max(row.min[along], corner[along]);
      const int length = std::min(row.max[along], corner[along] + (kBrickSize - 1)) - first + 1;
      const Brick brick = chunks_[(place[along] >> 2) - (row.min[along] >> kChunkShift)].brick(child_number(place));
      const bool has_runs = options_.surface_colors && (brick.fill().is_uncolored() || brick.has_uncolored_detail());
      if (!brick.is_uniform() || has_runs) {
        BrickValues& cells = bricks_[unpacked++];
        unpack(brick, cells);
        if (has_runs) CAIRN_TRY(color_runs(corner, cells));
        const int skipped = (first & 7) * kCellStrides[along];
        segments_[segment_count_++] = {length, {}, &cells[skipped]};
        continue;
      }
      const Substance value = shown(brick.fill());
      Segment* last = segment_count_ != 0 ? &segments_[segment_count_ - 1] : nullptr;
      if (last != nullptr && last->cells == nullptr && last->value == value) {
        last->length += length;
      } else {
        segments_[segment_count_++] = {length, value};
      }
    }
    return {};
  }

  /// Writes one line through the row. Without `with_uniform`, it leaves those segments as they are.
  void copy_line(std::ptrdiff_t first_cell, bool with_uniform, Substance* out) const {
    const std::ptrdiff_t step = kCellStrides[axes_[0]];
    for (const Segment& segment : std::span(segments_.data(), segment_count_)) {
      if (segment.cells == nullptr) {
        if (with_uniform) std::fill_n(out, segment.length, segment.value);
      } else if (step == 1 && segment.length == kBrickSize) {
        std::memcpy(static_cast<void*>(out), segment.cells + first_cell, kBrickSize * sizeof(Substance));
      } else {
        for (int i = 0; i < segment.length; ++i)
          out[i] = std::bit_cast<Substance>(segment.cells[first_cell + i * step]);
      }
      out += segment.length;
    }
  }

  void copy_row(const Box& row, Substance* values) {
    const auto [along, middle, slowest] = axes_;
    Substance* start = values + array_index(box_, row.min, options_.order);
    const auto line = std::span(line_).first(row.max[along] - row.min[along] + 1);
    const bool streams = is_large_ && line.size() >= kChunkSize;
    for (int j = 0; j <= row.max[slowest] - row.min[slowest]; ++j) {
      for (int i = 0; i <= row.max[middle] - row.min[middle]; ++i) {
        const int cell =
            ((row.min[middle] & 7) + i) * kCellStrides[middle] + ((row.min[slowest] & 7) + j) * kCellStrides[slowest];
        Substance* out = start + i * strides_[middle] + j * strides_[slowest];
        copy_line(cell, !streams || i + j == 0, streams ? line.data() : out);
        if (streams) stream_copy(std::as_bytes(line), out);
      }
    }
  }

  ColumnReader columns_;
  const Index& index_;
  std::span<const Material> materials_;
  Box box_;
  ReadOptions options_;
  std::array<int, 3> axes_;
  glm::vec<3, std::size_t> strides_;
  bool is_large_ = array_size(box_) >= kLeastStreamedCells;
  std::array<Substance, kRowBricks * kBrickSize> line_;
  std::array<Chunk, kRowChunks> chunks_;
  std::array<Segment, kRowBricks> segments_;
  std::size_t segment_count_ = 0;
  std::array<BrickValues, kRowBricks> bricks_;
};

}  // namespace

Result<void> check_array(const Box& box, std::size_t length) {
  if (length == array_size(box)) return {};
  const Vec3l size = box.empty() ? Vec3l(0) : Vec3l(box.max) - Vec3l(box.min) + Vec3l(1);
  return fail(ErrorCode::invalid_argument, "the box has {} x {} x {} cells, but the array has {} values", size.x,
              size.y, size.z, length);
}

Result<void> GridView::read(const Box& box, std::span<Substance> values, const ReadOptions& options) const {
  CAIRN_ASSIGN(const Index* index, state_->tier(options.tier));
  CAIRN_TRY(check_array(box, values.size()));
  if (box.empty()) return {};
  const Box chunks = box.at_tier(kChunkShift);
  Vec3i shape(1);
  shape[axes_of(options.order)[0]] = kRowChunks;
  const Vec3i last = (chunks.max - chunks.min) / shape;
  const Box pieces{Vec3i(0), last};
  const auto strides = array_strides(pieces, options.order);
  return parallel_for(array_size(pieces), [&](std::size_t i) {
    const Vec3i piece(glm::vec<3, std::size_t>(i) / strides % glm::vec<3, std::size_t>(last + 1));
    const Vec3i first = chunks.min + piece * shape;
    const Box own = Box{first, first + shape - 1}.clipped(chunks);
    RowReader reader(*index, state_->full_detail().materials(), box, options);
    return reader.read(Box{chunk_box(own.min).min, chunk_box(own.max).max}.clipped(box), values.data());
  });
}

Result<void> GridView::for_each_batch(const Box& box, int tier,
                                      const std::function<bool(std::span<const CellValue>)>& visit) const {
  CAIRN_ASSIGN(const Index* index, state_->tier(tier));
  bool is_stopped = false;
  std::vector<CellValue> batch(kBrickCells);
  const Result<void> walked = index->for_each_chunk(box, [&](Vec3i place, const Slot& slot) -> Result<void> {
    CAIRN_ASSIGN(const Chunk chunk, index->load(slot, place));
    for (int number = 0; number < kChildren; ++number) {
      const Vec3i corner = place * kChunkSize + child_position(number) * kBrickSize;
      const Box cells{corner, corner + (kBrickSize - 1)};
      const Box inside = cells.clipped(box);
      if (inside.empty() || chunk.brick(number).is_air()) continue;
      const bool is_whole = inside == cells;
      std::size_t count = 0;
      chunk.brick(number).for_each_voxel([&](int cell, Voxel voxel) {
        const Vec3i position = corner + cell_position(cell);
        if (is_whole || inside.contains(position)) batch[count++] = {position, voxel.substance()};
      });
      is_stopped = !visit({batch.data(), count});
      if (is_stopped) return Error{ErrorCode::cancelled};
    }
    return {};
  });
  return is_stopped ? Result<void>() : walked;
}

}  // namespace cairn
