#include "formats/slabs.hpp"

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "world/world_builder.hpp"

namespace cairn {
namespace {

constexpr int kMaxSlabHeight = 256;
constexpr int kColorBytes = 4;

struct SpanHeader {
  std::uint8_t words;  ///< With this header, or 0 in a column's last span.
  std::uint8_t first;  ///< The depth of the first top colour.
  std::uint8_t last;   ///< That of the last one, which is above the first if there are none.
  std::uint8_t air;    ///< Where the air above begins, and so where the span before ends.
};

/// Solid cells from depth `top` up to, not including, `end`. The first and the last few have colours.
struct Span {
  int top;
  int end;
  int top_colors;
  int bottom_colors;
  Bytes colors;
};

/// Calls `visit(Span)` down one column. False if the column breaks the format's rules or the input ends.
template <typename Visit>
bool walk_column(Cursor& input, int height, Visit&& visit) {
  auto header = input.read<SpanHeader>();
  header.air = 0;
  while (true) {
    const int top_colors = header.last - header.first + 1;
    if (header.air > header.first || top_colors < 0 || header.last >= height) return false;
    if (header.words == 0) {
      const Bytes colors = input.take(top_colors, kColorBytes);
      if (input.overran()) return false;
      visit(Span{header.first, height, top_colors, 0, colors});
      return true;
    }
    const int bottom_colors = header.words - 1 - top_colors;
    if (bottom_colors < 0) return false;
    const Bytes colors = input.take(header.words - 1, kColorBytes);
    const auto next = input.read<SpanHeader>();
    if (input.overran() || header.last >= next.air - bottom_colors || next.air > height) return false;
    visit(Span{header.first, next.air, top_colors, bottom_colors, colors});
    header = next;
  }
}

bool skip_column(Cursor& input, int height) {
  return walk_column(input, height, [](const Span&) {});
}

int chunks_across(int cells) { return (cells - 1) / kChunkSize + 1; }

/// Checks every column, and finds where each row crosses into each stack of chunks.
Result<std::vector<std::size_t>> find_row_starts(Cursor input, SlabSize size) {
  std::vector<std::size_t> starts;
  for (int y = 0; y < size.depth; ++y) {
    for (int x = 0; x < size.width; ++x) {
      const std::size_t start = input.offset();
      if (x % kChunkSize == 0) starts.push_back(start);
      if (skip_column(input, size.height)) continue;
      if (input.overran()) return ends_inside(fmt::format("column ({}, {})", x, y), input);
      return fail(ErrorCode::damaged,
                  "column ({}, {}) at byte {} is damaged: its spans overlap or do not fit a height of {}", x, y,
                  with_commas(start), size.height);
    }
  }
  if (input.remaining() != 0) {
    return fail(ErrorCode::damaged, "{} bytes are left over after the map's {} x {} columns",
                with_commas(input.remaining()), size.width, size.depth);
  }
  return starts;
}

/// The chunks above one square of 32 x 32 columns.
class SlabStack {
 public:
  explicit SlabStack(int height) : height_(height), drafts_(chunks_across(height)), solid_(drafts_.size()) {}

  /// `on_border` says that the column's side is open to the outside of the map.
  void add_column(Cursor& input, int x, int z, bool on_border) {
    int run_end = -1;
    std::optional<Color> run_color;
    walk_column(input, height_, [&](const Span& span) {
      if (span.top == span.end) return;
      const int buried = span.top + span.top_colors;
      const int buried_end = span.end - span.bottom_colors;
      if (span.top != run_end) {
        run_color = span.top_colors > 0 || buried == buried_end ? std::optional(color_of(span, 0)) : std::nullopt;
      }
      run_end = span.end;

      for (int i = 0; i < span.top_colors; ++i) set(x, z, span.top + i, Voxel::colored(color_of(span, i)));
      for (int i = 0; i < span.bottom_colors; ++i) {
        set(x, z, buried_end + i, Voxel::colored(color_of(span, span.top_colors + i)));
      }
      // Files leave the map's sides and underside without colour. `build_world` would derive it, but here the top of
      // the run is at hand, and the bricks are packed once rather than twice.
      int shown = buried_end;
      if (run_color) {
        shown = on_border ? buried : std::clamp(height_ - 1, buried, buried_end);
        for (int depth = shown; depth < buried_end; ++depth) set(x, z, depth, Voxel::derived(*run_color));
      }
      if (buried < shown) bury(x, z, height_ - shown, height_ - 1 - buried);
    });
  }

  void finish(int chunk_x, int chunk_z, std::span<PlacedChunk> chunks) {
    for (int y = 0; y < std::ssize(drafts_); ++y) {
      drafts_[y].fill(solid_[y], Voxel::uncolored());
      chunks[y] = {{chunk_x, y, chunk_z}, drafts_[y].finish()};
    }
  }

 private:
  static Color color_of(const Span& span, std::size_t i) {
    const Bytes bgr = span.colors.subspan(kColorBytes * i, kColorBytes);
    return {bgr[2], bgr[1], bgr[0]};
  }

  void set(int x, int z, int depth, Voxel voxel) {
    const int y = height_ - 1 - depth;
    drafts_[y >> kChunkShift].set({x, y, z}, voxel);
  }

  void bury(int x, int z, int low, int high) {
    for (int base = low & -kChunkSize; base <= high; base += kChunkSize) {
      solid_[base >> kChunkShift].words[column_number(x, z)] |=
          bit_range(std::max(low - base, 0), std::min(high - base, kChunkSize - 1));
    }
  }

  int height_;
  std::vector<ChunkDraft> drafts_;
  std::vector<ChunkMask> solid_;  // The uncoloured cells.
};

}  // namespace

bool starts_with_slabs(Bytes bytes, int height) {
  constexpr int kConvincingColumns = 32;
  Cursor input(bytes);
  for (int column = 0; column < kConvincingColumns; ++column) {
    if (!skip_column(input, height)) return column > 0 && input.overran();
  }
  return true;
}

Result<WorldState> read_slabs(Cursor input, SlabSize size) {
  if (size.width < 1 || size.depth < 1 || size.height < 1 || size.height > kMaxSlabHeight) {
    return fail(ErrorCode::invalid_argument, "a slab map cannot be {} x {} columns of height {}", size.width,
                size.depth, size.height);
  }
  CAIRN_ASSIGN(const std::vector<std::size_t> starts, find_row_starts(input, size));

  const std::size_t across = chunks_across(size.width);
  const std::size_t stacks = across * chunks_across(size.depth);
  const std::size_t layers = chunks_across(size.height);
  std::vector<PlacedChunk> chunks(stacks * layers);
  CAIRN_TRY(parallel_for(stacks, [&](std::size_t number) -> Result<void> {
    const auto chunk_x = static_cast<int>(number % across);
    const auto chunk_z = static_cast<int>(number / across);
    const Box cells = chunk_box({chunk_x, 0, chunk_z}).clipped({{0, 0, 0}, {size.width - 1, 0, size.depth - 1}});
    SlabStack stack(size.height);
    for (int z = cells.min.z; z <= cells.max.z; ++z) {
      Cursor row = input;
      row.skip(starts[z * across + chunk_x] - input.offset());
      for (int x = cells.min.x; x <= cells.max.x; ++x) {
        stack.add_column(row, x, z, x == 0 || z == 0 || x == size.width - 1 || z == size.depth - 1);
      }
    }
    stack.finish(chunk_x, chunk_z, std::span(chunks).subspan(number * layers, layers));
    return {};
  }));
  return build_world(std::move(chunks));
}

}  // namespace cairn
