#pragma once

#include "site/symbol_grid.hpp"

namespace cairn::published {

/// Codes a chunk's cells column by column, as runs of one value from the top down. The columns to the west and north
/// predict where each run ends and what follows it. When decoding, it fills `grid`.
void code_runs(SymbolGrid& grid, BitModel& model, SymbolCoder& symbols);

}  // namespace cairn::published
