#include "site/run_coder.hpp"

namespace cairn::published {
namespace {

/// A column that has been coded.
struct Runs {
  const SymbolColumn* cells = nullptr;
  std::uint32_t starts = 0;  ///< The top cell of each run but the first.
  std::size_t count = 1;
  std::array<std::int8_t, kChunkSize> tops{kChunkSize - 1};

  Symbol at(int y) const { return (*cells)[y]; }
  Symbol value(std::size_t run) const { return at(tops[std::min(run, count - 1)]); }
  int top(std::size_t run) const { return run < count ? tops[run] : -1; }

  /// Returns which of the three cells around `y` start a run.
  std::uint32_t starts_around(int y) const { return static_cast<std::uint32_t>(std::uint64_t{starts} << 1 >> y & 7); }
};

class ColumnCoder {
 public:
  struct Around {
    const Runs& west;
    const Runs& north;
    const Runs& north_west;
    const Runs& north_east;
  };

  /// `followers` remembers, by a hash, the value that last came under each.
  ColumnCoder(SymbolColumn& cells, const Around& around, BitModel& model, SymbolCoder& symbols,
              std::span<Symbol, 256> followers)
      : cells_(cells), around_(around), model_(model), symbols_(symbols), followers_(followers), own_{&cells} {
    for (int y = 0; y < kChunkSize - 1; ++y) known_starts_ |= (cells[y] != cells[y + 1] ? 1u : 0u) << y;
    const std::uint32_t near = around.west.starts | around.north.starts | around.north_east.starts;
    likely_ = near | near << 1 | near >> 1;
  }

  Runs code() {
    for (int top = kChunkSize - 1; top >= 0;) {
      const Symbol value = code_value(top);
      const int next = code_end(top, value);
      std::fill(cells_.begin() + next + 1, cells_.begin() + top + 1, value);
      top = next;
      if (top < 0) break;
      own_.starts |= 1u << top;
      own_.tops[own_.count++] = static_cast<std::int8_t>(top);
    }
    return own_;
  }

 private:
  Symbol code_value(int y) {
    const std::size_t run = own_.count - 1;
    const Symbol above = run > 0 ? cells_[y + 1] : ~Symbol{0};
    Symbol& follower = followers_[context_of(above) >> 24];
    const bool may_echo = run > 0 && has_color(above) && around_.west.value(run) >> 24 == kDerivedTag;
    return follower = symbols_.code(
               cells_[y], {.guesses = {around_.west.value(run), around_.north.value(run), around_.north_east.value(run),
                                       around_.west.at(y), around_.north.at(y), around_.north_west.value(run),
                                       may_echo ? kDerivedTag << 24 | (above & 0xFFFFFF) : follower},
                           .excluded = above,
                           .context = context_of(kind_of_symbol(above), std::min<std::size_t>(run, 3))});
  }

  /// Returns the top of the next run, or -1. Far from the neighbours' boundaries, one decision covers a whole stretch.
  int code_end(int top, Symbol value) {
    for (int y = top - 1; y >= 0; --y) {
      if ((likely_ >> y & 1) != 0) {
        if (code_start(1u << y, run_ends, y, top, value)) return y;
        continue;
      }
      const auto low = static_cast<int>(std::bit_width(likely_ & bit_range(0, y)));
      if (!code_start(bit_range(low, y), ends_in_stretch, y, top, value)) {
        y = low;
        continue;
      }
      while (y > low && !code_start(1u << y, ends_here_in_stretch, y, top, value)) --y;
      return y;
    }
    return -1;
  }

  /// Codes whether a run starts in any of `cells`, of which `y` is the highest.
  bool code_start(std::uint32_t cells, Decision decision, int y, int top, Symbol value) {
    const Runs& west = around_.west;
    const Runs& north = around_.north;
    const std::uint32_t kind = kind_of_symbol(value);
    const int length = std::min(top - y, 6);
    const auto like = [&](const Runs& other) { return kind_of_symbol(other.at(y)) == kind ? 1 : 0; };
    const int alike = like(west) | like(north) << 1 | like(around_.north_east) << 2;
    const auto more = [&] {
      const std::size_t run = own_.count - 1;
      const auto near = [&](int end) { return std::clamp(end - y, -3, 3) & 7; };
      // Where the same run would end on a plane through the neighbours', and at their thickness.
      const int sloped = near(west.top(run + 1) + north.top(run + 1) - around_.north_west.top(run + 1));
      const auto as_thick = [&](const Runs& other) { return other.top(run) - other.top(run + 1) == top - y ? 1 : 0; };
      return BitModel::Contexts{
          context_of(kind, sloped | near(around_.north_east.top(run + 1)) << 3 | (alike & 3) << 6),
          context_of(value, length | as_thick(west) << 3 | as_thick(north) << 4),
          context_of(kind, west.starts_around(y) | north.starts_around(y) << 3 | alike << 6 |
                               like(around_.north_west) << 9 | std::min(length, 2) << 10)};
    };
    return model_.code((known_starts_ & cells) != 0, decision, context_of(kind, length | alike << 3), more);
  }

  SymbolColumn& cells_;
  Around around_;
  BitModel& model_;
  SymbolCoder& symbols_;
  std::span<Symbol, 256> followers_;
  Runs own_;
  std::uint32_t known_starts_ = 0;  // It means nothing when decoding.
  std::uint32_t likely_ = 0;
};

}  // namespace

void code_runs(SymbolGrid& grid, BitModel& model, SymbolCoder& symbols) {
  static constexpr SymbolColumn kAirColumn{};
  std::array<Symbol, 256> followers{};
  std::array<Runs, kChunkSize> row;
  for (int z = 0; z < kChunkSize; ++z) {
    const std::array<Runs, kChunkSize> before = row;
    for (int x = 0; x < kChunkSize; ++x) {
      const Runs first = z > 0 ? before[0] : Runs{&kAirColumn};
      const Runs& west = x > 0 ? row[x - 1] : first;
      const auto north = [&](int step) -> const Runs& {
        return z > 0 ? before[std::clamp(x + step, 0, kChunkSize - 1)] : west;
      };
      row[x] = ColumnCoder(grid[column_number(x, z)], {west, north(0), north(-1), north(1)}, model, symbols, followers)
                   .code();
    }
  }
}

}  // namespace cairn::published
