#pragma once

#include "world/cell_bytes.hpp"

namespace cairn {

/// The input to `most_common_material`: each child's material and its weight, for a brick that holds only materials.
struct ChildMaterials {
  static constexpr std::uint8_t kOpaque = 8;
  static constexpr std::uint8_t kVisible = 16;

  CellBytes choices{};  ///< Equal for equal materials.
  CellBytes weights{};  ///< How many faces can be seen, plus the two flags above.
};

/// `blend` for all 4x4x4 parents at once, by two bits of z, then of x, then of y: the material that each takes. Those
/// with no visible child get any.
std::array<std::uint8_t, 64> most_common_material(const ChildMaterials& children);

}  // namespace cairn
