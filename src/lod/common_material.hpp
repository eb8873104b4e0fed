#pragma once

#include "world/cell_bytes.hpp"

namespace cairn {

/// The input to `most_common_material`: each child's material and its weight, for a brick that holds only materials.
struct ChildMaterials {
  static constexpr std::uint8_t kOpaque = 8;
  static constexpr std::uint8_t kVisible = 16;

  CellBytes choices{};  ///< An index for each cell, which is equal for equal materials.
  CellBytes weights{};  ///< The number of visible faces, plus the two flags above.
};

/// Does the work of `blend` for all 4x4x4 parents at once, and returns the material that each takes. Parents are
/// numbered by two bits of z, then of x, then of y. The result is arbitrary for a parent with no visible child.
std::array<std::uint8_t, 64> most_common_material(const ChildMaterials& children);

}  // namespace cairn
