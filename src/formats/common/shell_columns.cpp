#include "formats/common/shell_columns.hpp"

#include <mutex>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "formats/common/dense.hpp"
#include "world/neighbors.hpp"

namespace cairn {
namespace {

/// One chunk, with the cells that a column may have to list.
struct ShellChunk {
  int bottom = 0;  ///< The y of its lowest cells, in the file.
  Chunk chunk;
  ChunkMask solid;
  ChunkMask colored;
  std::array<ChunkMask, 6> open;
};

/// The cells of a chunk that lie along one side of `box`.
ChunkMask cells_on_side(Box box, Vec3i place, int face) {
  const int axis = face / 2;
  box.min[axis] = box.max[axis] = face % 2 == 0 ? box.min[axis] : box.max[axis];
  return box.clipped(chunk_box(place)).empty() ? ChunkMask{} : box_mask(part_in_chunk(box, place));
}

/// The chunks that hold `columns`, from the top down.
Result<std::vector<ShellChunk>> read_shell_stack(const Index& index, const ShellLayout& layout, const Box& columns) {
  CAIRN_ASSIGN(std::vector<Vec3i> places, index.chunks_in(columns));
  std::ranges::sort(places, std::greater{}, [](Vec3i place) { return place.y; });
  std::vector<ShellChunk> stack(places.size());
  for (std::size_t i = 0; i < places.size(); ++i) {
    ShellChunk& own = stack[i];
    own.bottom = static_cast<int>(std::int64_t{places[i].y} * kChunkSize - layout.box.min.y);
    CAIRN_ASSIGN(own.chunk, index.chunk(places[i]));
    CAIRN_ASSIGN(const Neighbors around, neighbors_of(index, places[i]));
    own.solid = own.chunk.mask(Layer::visible);
    own.colored = own.solid & own.chunk.cells_where([](Voxel voxel) { return !voxel.is_uncolored(); });
    for (int face = 0; face < 6; ++face) {
      own.open[face] = own.solid & ~covered(own.solid, around[face], static_cast<Face>(face), Layer::visible);
      if (layout.walled && static_cast<Face>(face) != Face::positive_y) {
        own.open[face] &= ~cells_on_side(layout.box, places[i], face);
      }
    }
  }
  return stack;
}

void add_runs(std::uint32_t solid, int bottom, std::vector<Run>& runs) {
  while (solid != 0) {
    const int top = 31 - std::countl_zero(solid);
    const int lowest = top + 1 - std::countl_one(solid << (31 - top));
    solid &= ~bit_range(lowest, top);
    if (runs.empty() || runs.back().bottom != bottom + top + 1) runs.push_back({bottom + top, 0});
    runs.back().bottom = bottom + lowest;
  }
}

void read_shell_column(std::span<const ShellChunk> stack, std::span<const Material> materials, bool keep_buried,
                       Vec3i foot, ShellColumn& column) {
  column.runs.clear();
  column.cells.clear();
  const int number = column_number(foot.x, foot.z);
  Color run_color = kEarthColor;
  for (const ShellChunk& own : stack) {
    add_runs(own.solid.words[number], own.bottom, column.runs);
    std::uint32_t cells = own.colored.words[number];
    for (const ChunkMask& side : own.open) cells |= side.words[number];
    for (int y = 0; cells != 0; cells ^= 1u << y) {
      y = 31 - std::countl_zero(cells);
      std::uint8_t open = 0;
      for (int face = 0; face < 6; ++face)
        open |= static_cast<std::uint8_t>((own.open[face].words[number] >> y & 1) << face);
      const Voxel voxel = own.chunk.at({foot.x, y, foot.z});
      if ((open >> static_cast<int>(Face::positive_y) & 1) != 0)
        run_color = voxel.color(materials).value_or(kEarthColor);
      const Color color = voxel.color(materials).value_or(run_color);
      if (open != 0 || color != run_color || (keep_buried && !voxel.is_derived())) {
        column.cells.push_back({own.bottom + y, color, open});
      }
    }
  }
}

struct SpooledPiece {
  std::uint64_t offset = 0;
  std::size_t size = 0;
};

Result<void> write_band(const FileContent& spooled, std::span<const std::array<SpooledPiece, kChunkSize>> stacks,
                        const std::function<Result<void>(std::string_view)>& write) {
  std::string bytes;
  for (int row = 0; row < kChunkSize; ++row) {
    bytes.clear();
    for (const auto& pieces : stacks) {
      bytes += as_text(spooled.bytes().subspan(pieces[row].offset, pieces[row].size));
      // The system maps far more than the piece that was touched.
      spooled.drop_pages();
    }
    CAIRN_TRY(write(bytes));
  }
  return {};
}

}  // namespace

Result<void> write_shell_columns(const WrittenPart& part, const ShellLayout& layout,
                                 const std::function<void(ShellColumn&, std::string&)>& encode,
                                 const std::function<Result<void>(std::string_view)>& write) {
  if (layout.box.empty()) return {};
  const int along = layout.row_axis;
  const int across = 2 - along;
  const Box chunks = layout.box.at_tier(kChunkShift);
  for (int band = chunks.min[across]; band <= chunks.max[across]; ++band) {
    // Each stack of chunks makes a piece of each of the band's rows. They are spooled, as they can exceed the memory
    // cap.
    std::vector<std::array<SpooledPiece, kChunkSize>> places(chunks.max[along] - chunks.min[along] + 1);
    Spool spool(part.memory_cap / 32);
    std::mutex mutex;
    CAIRN_TRY(parallel_for(places.size(), [&](std::size_t i) -> Result<void> {
      std::array<std::string, kChunkSize> pieces;
      Vec3i place(0);
      place[across] = band;
      place[along] = chunks.min[along] + static_cast<int>(i);
      Box columns = chunk_box(place);
      columns.min.y = layout.box.min.y;
      columns.max.y = layout.box.max.y;
      columns = columns.clipped(layout.box);
      CAIRN_ASSIGN(const std::vector<ShellChunk> stack, read_shell_stack(part.index, layout, columns));
      columns.max.y = columns.min.y;
      ShellColumn column;
      for_each_cell(columns, [&](Vec3i foot) {
        column.x = foot.x - layout.box.min.x;
        column.z = foot.z - layout.box.min.z;
        read_shell_column(stack, part.materials, layout.keep_buried, foot, column);
        encode(column, pieces[foot[across] & (kChunkSize - 1)]);
      });
      const std::scoped_lock lock(mutex);
      for (int row = 0; row < kChunkSize && write; ++row) {
        places[i][row] = {spool.size(), pieces[row].size()};
        if (Result<void> added = spool.append(as_bytes(pieces[row])); !added) return added;
      }
      return {};
    }));
    CAIRN_ASSIGN(const FileContent spooled, spool.finish());
    if (write) CAIRN_TRY(write_band(spooled, places, write));
    // A pass that only measures takes the first half of the time.
    const double share =
        static_cast<double>(band - chunks.min[across] + 1) / static_cast<double>(size_of(chunks)[across]);
    CAIRN_TRY(part.report(write ? 1 + share : share, 2));
  }
  return {};
}

}  // namespace cairn
