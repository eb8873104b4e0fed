#pragma once

#include <unordered_map>

#include "formats/common/written_part.hpp"

namespace cairn {

/// How much one colour or material is used.
struct VoxelUse {
  std::uint32_t bits = 0;
  std::uint64_t cells = 0;
  std::uint64_t seen = 0;  ///< Those that are not buried.
};

/// The 255 entries of a .vox file, and the one that stands for each of a world's values.
struct VoxPalette {
  /// `uses` is in the order of its bits. A material keeps its palette index if no commoner one has it.
  /// The rest share the entries that are left, and are quantised if those are too few.
  static Result<VoxPalette> of(std::span<const VoxelUse> uses, std::span<const Material> materials, Losses& losses);

  std::vector<Material> entries;  ///< By index. That of 0 is never used.
  std::unordered_map<std::uint32_t, std::uint8_t> indices;
};

}  // namespace cairn
