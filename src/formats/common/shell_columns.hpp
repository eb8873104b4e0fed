#pragma once

// One column as the Voxlap formats store it: solid runs, with colours for some of their cells.

#include <functional>

#include "formats/common/written_part.hpp"

namespace cairn {

struct ShellColumn {
  struct Cell {
    int y;
    Color color;
    std::uint8_t open;  ///< A bit for each `Face` with air beyond it.
  };

  // Positions are the file's, with Y up. Both lists go from the top down.
  int x = 0;
  int z = 0;
  std::vector<Run> runs;
  /// The cells that touch air, and those whose colour is not that of their run's top.
  std::vector<Cell> cells;
};

struct ShellLayout {
  Box box;                   ///< The cells of the file.
  int row_axis = 0;          ///< The axis, 0 or 2, that changes fastest from column to column.
  bool keep_buried = false;  ///< Whether every stored colour is listed.
  bool walled = false;       ///< Whether the sides and the underside of the box count as covered.
};

/// Calls `encode`, on any thread, to append each column's bytes to a string. It passes the strings to `write` in order,
/// unless `write` is null.
Result<void> write_shell_columns(const WrittenPart& part, const ShellLayout& layout,
                                 const std::function<void(ShellColumn&, std::string&)>& encode,
                                 const std::function<Result<void>(std::string_view)>& write);

}  // namespace cairn
