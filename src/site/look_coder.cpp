#include "site/look_coder.hpp"

namespace cairn::published {
namespace {

constexpr Symbol kNumberTag = Looks::of_number(0).bits();

/// Returns the first look within a cell of the height of `cell` in a column that has been coded, and its offset.
std::pair<Symbol, int> look_beside(const SymbolGrid& grid, Vec3i cell) {
  if (cell.x < 0 || cell.z < 0) return {};
  for (const int step : {0, 1, -1}) {
    const int y = cell.y + step;
    if (y >= 0 && y < kChunkSize && grid[column_number(cell.x, cell.z)][y] != kAirSymbol)
      return {grid[column_number(cell.x, cell.z)][y], step + 2};
  }
  return {};
}

}  // namespace

LookCoder::LookCoder(const Chunk& chunk, const SymbolGrid& cells, BitModel& model, SymbolCoder& symbols)
    : cells_(cells), model_(model), symbols_(symbols), present_(chunk.mask()), firm_(present_), columns_(cells.size()) {
  find_exposure();
}

/// A face on the chunk's side counts as exposed if another face of its cell is.
void LookCoder::find_exposure() {
  for (int z = 0; z < kChunkSize; ++z) {
    for (int x = 0; x < kChunkSize; ++x) {
      const int number = column_number(x, z);
      const std::uint32_t own = firm_.words[number];
      const auto beside = [&](int to_x, int to_z) {
        return (to_x | to_z) >> kChunkShift != 0 ? ~0u : firm_.words[column_number(to_x, to_z)];
      };
      const std::array covered{beside(x - 1, z),    beside(x + 1, z), own << 1 | 1,
                               own >> 1 | 1u << 31, beside(x, z - 1), beside(x, z + 1)};
      const auto all_if = [](bool is_at_side) { return is_at_side ? ~0u : 0u; };
      const std::array outside{all_if(x == 0), all_if(x == kChunkSize - 1), 1u, 1u << 31,
                               all_if(z == 0), all_if(z == kChunkSize - 1)};
      std::uint32_t open = 0;
      for (const std::uint32_t word : covered) open |= ~word;
      for (std::size_t face = 0; face < covered.size(); ++face)
        exposed_[face].words[number] = own & (~covered[face] | (outside[face] & open));
    }
  }
}

Symbol LookCoder::cell_at(Vec3i cell) const {
  return (cell.x | cell.y | cell.z) >> kChunkShift != 0 ? kAirSymbol : cells_[column_number(cell.x, cell.z)][cell.y];
}

void LookCoder::code(int channel, SymbolGrid& grid) {
  ChunkMask usual = exposed_[channel < Looks::kDrop ? channel : static_cast<int>(Face::positive_y)];
  for (const ChunkMask& side : exposed_) {
    if (channel == Looks::kCoverage) usual |= side;
  }
  for (int number = 0; number < std::ssize(grid); ++number) {
    std::uint32_t known = 0;
    for (int y = 0; y < kChunkSize; ++y) known |= (grid[number][y] != kAirSymbol ? 1u : 0u) << y;
    std::uint32_t asked = usual.words[number];
    const std::uint32_t own = present_.words[number];
    const auto more = [&] {
      const int top = std::max(static_cast<int>(std::bit_width(own)), 1) - 1;
      return BitModel::Contexts{context_of(channel), context_of(channel, own >> 31, own & 1),
                                context_of(channel, kind_of_symbol(cells_[number][top]))};
    };
    const bool had_strays = number > 0 && (columns_[number - 1].has[channel] & ~usual.words[number - 1]) != 0;
    if (model_.code((known & ~asked) != 0, has_strays, context_of(channel, asked == 0, had_strays), more)) asked = ~0u;
    for_each_bit(asked, [&](int y) {
      grid[number][y] = code_cell(channel, {number % kChunkSize, y, number / kChunkSize}, grid);
      if (grid[number][y] != kAirSymbol) columns_[number].has[channel] |= 1u << y;
    });
  }
  if (channel != Looks::kCoverage) return;
  for (std::size_t number = 0; number < grid.size(); ++number) firm_.words[number] &= ~columns_[number].has[channel];
  find_exposure();
}

Symbol LookCoder::code_cell(int channel, Vec3i cell, const SymbolGrid& grid) {
  const int number = column_number(cell.x, cell.z);
  Column& column = columns_[number];
  const Symbol known = grid[number][cell.y];
  const Symbol own = cell_at(cell);
  const Symbol below = cell_at(cell - Vec3i(0, 1, 0));
  std::uint32_t sides = 0;
  std::uint32_t others = 0;
  for (int face = 0; face < 6; ++face) sides |= (exposed_[face].words[number] >> cell.y & 1) << face;
  for (int other = 0; other < Looks::kChannels; ++other) others |= (column.has[other] >> cell.y & 1) << other;
  const auto beside = [&](Vec3i step) { return look_beside(grid, cell - step); };
  const auto more = [&] {
    return BitModel::Contexts{context_of(channel, others, kind_of_symbol(below), own == below),
                              context_of(channel, beside({1, 0, 0}).second, beside({0, 0, 1}).second, sides & 0x33),
                              context_of(channel, own, others != 0)};
  };
  if (!model_.code(known != kAirSymbol, has_look, context_of(channel, sides, kind_of_symbol(own)), more))
    return kAirSymbol;
  const auto [west, west_step] = beside({1, 0, 0});
  const auto [north, north_step] = beside({0, 0, 1});
  if (channel >= Looks::kDrop) {
    const BitModel::Contexts of_number{context_of(channel, west, west_step), context_of(channel, north, north_step),
                                       context_of(channel, west, north, sides)};
    return kNumberTag | symbols_.code_bits(known, channel == Looks::kDrop ? 3 : 8, look_number,
                                           context_of(channel, sides), of_number);
  }
  const Vec3i ahead = cell + normal(static_cast<Face>(channel));
  const Symbol sibling = (others & 63) != 0 ? column.latest : kAirSymbol;
  previous_ =
      symbols_.code(known, {.guesses = {sibling, own, west, north, below, cell_at(ahead - Vec3i(0, 1, 0)), previous_},
                            .excluded = own,
                            .context = context_of(channel, kind_of_symbol(own)),
                            .is_look = true});
  return column.latest = previous_;
}

}  // namespace cairn::published
