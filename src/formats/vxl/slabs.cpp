#include "formats/vxl/slabs.hpp"

#include <atomic>

#include "base/error.hpp"
#include "base/losses.hpp"
#include "formats/common/chunk_stack.hpp"

namespace cairn {
namespace {

constexpr int kMaxSlabHeight = 256;
constexpr int kColorBytes = 4;

struct SpanHeader {
  std::uint8_t words;  ///< The span's length with this header, or 0 in a column's last span.
  std::uint8_t first;  ///< The depth of the first top colour.
  std::uint8_t last;   ///< The depth of the last top colour. It is above `first` if there are none.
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

/// Calls `visit(Span)` down one column. Returns false if the column is invalid or the input ends.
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

/// Counts the colours with light baked into their fourth byte. Programs that bake none write 127, 128 or 255 there.
int count_shaded(const Span& span) {
  int shaded = 0;
  for (std::size_t i = kColorBytes - 1; i < span.colors.size(); i += kColorBytes) {
    const int shade = span.colors[i];
    shaded += static_cast<int>(shade != 127 && shade != 128 && shade != 255);
  }
  return shaded;
}

/// Checks every column, and finds where each row crosses into each stack of chunks.
Result<std::vector<std::size_t>> find_row_starts(Cursor input, SlabSize size, const Reading& reading) {
  std::vector<std::size_t> starts;
  for (int y = 0; y < size.depth; ++y) {
    reading.drop_pages();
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

Color color_of(const Span& span, std::size_t number) {
  const Bytes bgr = span.colors.subspan(kColorBytes * number, kColorBytes);
  return {bgr[2], bgr[1], bgr[0]};
}

/// Reads a column that has been checked. `on_border` says that one of its sides is open to the outside of the map.
/// Returns how many of its colours are shaded.
int add_column(Cursor& input, int height, ChunkStack& stack, int x, int z, bool on_border) {
  int shaded = 0;
  int run_end = -1;
  std::optional<Color> run_color;
  walk_column(input, height, [&](const Span& span) {
    if (span.top == span.end) return;
    shaded += count_shaded(span);
    const int buried = span.top + span.top_colors;
    const int buried_end = span.end - span.bottom_colors;
    if (span.top != run_end) {
      run_color = span.top_colors > 0 || buried == buried_end ? std::optional(color_of(span, 0)) : std::nullopt;
    }
    run_end = span.end;

    for (int i = 0; i < span.top_colors; ++i) stack.set(x, z, span.top + i, Voxel::colored(color_of(span, i)));
    for (int i = 0; i < span.bottom_colors; ++i) {
      stack.set(x, z, buried_end + i, Voxel::colored(color_of(span, span.top_colors + i)));
    }
    // Files leave the map's sides and underside without colour. `build_stacks` would derive it, but the top of the run
    // is known here, so the bricks are packed once and not twice.
    int shown = buried_end;
    if (run_color) {
      shown = on_border ? buried : std::clamp(height - 1, buried, buried_end);
      for (int depth = shown; depth < buried_end; ++depth) stack.set(x, z, depth, Voxel::derived(*run_color));
    }
    stack.bury(x, z, buried, shown);
  });
  return shaded;
}

}  // namespace

bool starts_with_slabs(Bytes bytes, int height) {
  constexpr int kConvincingColumns = 32;
  Cursor input(bytes);
  for (int column = 0; column < kConvincingColumns; ++column) {
    if (!skip_column(input, height)) return column > 0 && input.overran();
  }
  return true;
}

Result<WorldState> read_slabs(Cursor input, SlabSize size, const Reading& reading) {
  if (size.width < 1 || size.depth < 1 || size.height < 1 || size.height > kMaxSlabHeight) {
    return fail(ErrorCode::invalid_argument, "a slab map cannot be {} x {} columns of height {}", size.width,
                size.depth, size.height);
  }
  CAIRN_ASSIGN(const std::vector<std::size_t> starts, find_row_starts(input, size, reading));

  const std::size_t across = chunks_across(size.width);
  std::atomic<std::uint64_t> all_shaded = 0;
  const auto fill = [&](ChunkStack& stack, const Box& columns) {
    std::uint64_t shaded = 0;
    for (int z = columns.min.z; z <= columns.max.z; ++z) {
      Cursor row = input;
      row.skip(starts[z * across + columns.min.x / kChunkSize] - input.offset());
      for (int x = columns.min.x; x <= columns.max.x; ++x) {
        shaded +=
            add_column(row, size.height, stack, x, z, x == 0 || z == 0 || x == size.width - 1 || z == size.depth - 1);
      }
    }
    all_shaded += shaded;
  };
  CAIRN_ASSIGN(WorldState state, build_stacks({size.width, size.height, size.depth}, fill, {}, reading));
  add_loss(state.source.skipped, "baked_light", all_shaded);
  return state;
}

}  // namespace cairn
