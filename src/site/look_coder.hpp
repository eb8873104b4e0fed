#pragma once

#include "site/symbol_grid.hpp"
#include "world/looks.hpp"

namespace cairn::published {

/// Codes the looks of a chunk whose cells are known. It asks only about the cells that are exposed in the right way.
class LookCoder {
 public:
  /// Sheer cells hide no neighbour, so their channel comes first.
  static constexpr std::array<int, Looks::kChannels> kOrder{Looks::kCoverage, Looks::kDrop, 3, 0, 1, 4, 5, 2};

  LookCoder(const Chunk& chunk, const SymbolGrid& cells, BitModel& model, SymbolCoder& symbols);

  /// Call it for the channels that are not empty, in `kOrder`. When decoding, `grid` must be air, and is filled.
  void code(int channel, SymbolGrid& grid);

 private:
  /// What is known of the looks of one column.
  struct Column {
    std::array<std::uint32_t, Looks::kChannels> has{};
    Symbol latest = kAirSymbol;  ///< The last value of any face.
  };

  void find_exposure();
  Symbol cell_at(Vec3i cell) const;
  Symbol code_cell(int channel, Vec3i cell, const SymbolGrid& grid);

  const SymbolGrid& cells_;
  BitModel& model_;
  SymbolCoder& symbols_;
  ChunkMask present_;
  ChunkMask firm_;
  std::array<ChunkMask, 6> exposed_;
  std::vector<Column> columns_;
  Symbol previous_ = kAirSymbol;
};

}  // namespace cairn::published
