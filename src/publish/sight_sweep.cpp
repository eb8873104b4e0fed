#include "publish/sight_sweep.hpp"

namespace cairn::published {
namespace {

/// The kinds of line that pass from one layer to the next, as bits.
enum Carried : std::uint8_t { steep_line, x_line, x_line_spent, z_line, z_line_spent };
constexpr unsigned kCarriedFromAir = 1 << steep_line | 1 << x_line | 1 << z_line;

/// A stack of 32 cells, through which lines move up or down.
template <bool Upward>
struct Stack {
  static constexpr int kEntry = Upward ? 0 : kChunkSize - 1;
  static constexpr int kExit = kChunkSize - 1 - kEntry;

  static std::uint32_t shifted(std::uint32_t cells, int steps) { return Upward ? cells << steps : cells >> steps; }

  /// Moves lines by one cell.
  std::uint32_t step(std::uint32_t cells, Carried kind) {
    carried_out |= ((cells & ~air & leaves) >> kExit & 1) << kind;
    return (shifted(cells & leaves, 1) | (carried_in >> kind & 1) << kEntry) & enters;
  }

  /// Moves lines as far as they can go, by a Kogge-Stone fill.
  std::uint32_t run(std::uint32_t cells) {
    std::uint32_t reached = step(cells, steep_line);
    std::uint32_t gates = shifted(leaves, 1) & enters;
    for (int steps = 1; steps < kChunkSize; steps *= 2) {
      reached |= gates & shifted(reached, steps);
      gates &= shifted(gates, steps);
    }
    carried_out |= ((reached & leaves) >> kExit & 1) << steep_line;
    return reached;
  }

  /// Takes the lines that enter along each level axis, replaces them with those that go on, and returns the cells that
  /// any line is in. Open air is left out of all of them, as it is a source itself.
  std::uint32_t pass(Lines& x, Lines& z) {
    const std::uint32_t x_raised = step(x.ahead | air, x_line);
    const std::uint32_t x_any = x.ahead | x_raised | z.level | z.level_spent | step(z.level, x_line_spent);
    const std::uint32_t z_raised = step(z.ahead | air, z_line);
    const std::uint32_t z_any = z.ahead | z_raised | x.level | x.level_spent | step(x.level, z_line_spent);
    const std::uint32_t drifted = x.steep | z.steep | x.steep_spent | z.steep_spent;
    const std::uint32_t steep = run(drifted | air);
    const Lines next_x{x_any, z.ahead, z_raised, steep, z.steep};
    z = {z_any, x.ahead, x_raised, steep, x.steep};
    x = next_x;
    return x_any | z_any | drifted | steep;
  }

  std::uint32_t air;
  std::uint32_t enters;
  std::uint32_t leaves;
  unsigned carried_in;
  unsigned carried_out = 0;
};

/// The order in which a sweep takes the positions along one level axis.
struct Heading {
  Heading(unsigned octant, int axis)
      : is_positive((octant >> axis & 1) != 0),
        entry(static_cast<Face>(2 * axis + (is_positive ? 0 : 1))),
        exit(static_cast<Face>(2 * axis + (is_positive ? 1 : 0))),
        side(axis + (is_positive ? 1 : 0)),
        first(is_positive ? 0 : kChunkSize - 1),
        last(kChunkSize - 1 - first),
        step(is_positive ? 1 : -1) {}

  int first_of(std::uint32_t positions) const {
    return is_positive ? std::countr_zero(positions) : 31 - std::countl_zero(positions);
  }

  bool is_positive;
  Face entry;
  Face exit;
  int side;  ///< The one that lines leave through.
  int first;
  int last;
  int step;
};

std::uint32_t bit_if(bool is_set, int position) { return (is_set ? 1u : 0u) << position; }

}  // namespace

bool SightSweep::carries_on() const {
  return std::ranges::any_of(carrying_, [](std::uint32_t row) { return row != 0; });
}

void SightSweep::add(std::size_t side, const Beam& beam) { (side < 2 ? along_x_ : along_z_)[beam.along] = beam.lines; }

void SightSweep::cross(int number, SightLayer& layer, const ChunkMask& air_before) {
  is_upward() ? cross_layer<true>(number, layer, air_before) : cross_layer<false>(number, layer, air_before);
}

template <bool Upward>
void SightSweep::cross_layer(int number, SightLayer& layer, const ChunkMask& air_before) {
  const Heading to_x(octant_, 0);
  const Heading to_z(octant_, 2);
  const auto open = [&](Face face) { return layer.open.of(face).words.data(); };
  const std::array enters{open(to_x.entry), open(Upward ? Face::negative_y : Face::positive_y), open(to_z.entry)};
  const std::array leaves{open(to_x.exit), open(Upward ? Face::positive_y : Face::negative_y), open(to_z.exit)};
  const std::uint32_t sources = from_air_ ? ~0u : 0;
  const auto air_at = [&](int x, int z) {
    return (x | z) >> kChunkShift != 0 ? 0 : layer.air.words[column_number(x, z)] & sources;
  };
  const auto leave = [&](int side, int along, Lines& lines) {
    if (lines.any() != 0)
      leaving_[side].push_back({number, static_cast<std::uint16_t>(octant_), static_cast<std::uint16_t>(along), lines});
    lines = {};
  };

  std::uint32_t from_row_before = 0;
  for (int x = 0; x < kChunkSize; ++x) from_row_before |= bit_if(along_z_[x].any() != 0, x);
  for (int z = to_z.first; z != to_z.last + to_z.step; z += to_z.step) {
    Lines& x_lines = along_x_[z];
    std::uint32_t pending = (layer.beside_air[z] & sources) | std::exchange(carrying_[z], 0) |
                            std::exchange(from_row_before, 0) | bit_if(x_lines.any() != 0, to_x.first);
    while (pending != 0) {
      const int x = to_x.first_of(pending);
      const int column = column_number(x, z);
      const std::uint32_t covered = ~layer.air.words[column];
      const unsigned from_layer_before =
          ((air_before.words[column] & sources) >> Stack<Upward>::kExit & 1) * kCarriedFromAir;
      Stack<Upward> stack{air_at(x, z), enters[1][column] & covered, leaves[1][column],
                          carried_[column] | from_layer_before};
      Lines& z_lines = along_z_[x];
      x_lines = (x_lines | Lines::from_air(air_at(x - to_x.step, z))) & (enters[0][column] & covered);
      z_lines = (z_lines | Lines::from_air(air_at(x, z - to_z.step))) & (enters[2][column] & covered);
      layer.seen.words[column] |= stack.pass(x_lines, z_lines);
      x_lines = x_lines & leaves[0][column];
      z_lines = z_lines & leaves[2][column];

      carried_[column] = static_cast<std::uint8_t>(stack.carried_out);
      carrying_[z] |= bit_if(stack.carried_out != 0, x);
      from_row_before |= bit_if(z_lines.any() != 0, x);
      pending &= ~(1u << x);
      if (x != to_x.last) pending |= bit_if(x_lines.any() != 0, x + to_x.step);
    }
    leave(to_x.side, z, x_lines);
  }
  for_each_bit(from_row_before, [&, side = to_z.side](int x) { leave(side, x, along_z_[x]); });
}

}  // namespace cairn::published
