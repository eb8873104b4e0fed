#pragma once

#include <unordered_map>

#include "formats/common/written_part.hpp"

namespace cairn {

/// How much one colour or material is used.
struct VoxelUse {
  std::uint32_t bits = 0;
  std::uint64_t cells = 0;
  std::uint64_t seen = 0;  ///< How many of those cells are not buried.
};

/// The 255 entries of a .vox file, and the entry for each of a world's voxel values.
struct VoxPalette {
  /// `uses` must be sorted by `bits`. A material keeps its palette index unless a more common one has it. The rest
  /// share the entries that are left, and are quantised if those are too few.
  static Result<VoxPalette> of(std::span<const VoxelUse> uses, std::span<const Material> materials, Losses& losses);

  std::vector<Material> entries;  ///< Indexed by palette index. Entry 0 is never used.
  std::unordered_map<std::uint32_t, std::uint8_t> indices;
};

}  // namespace cairn
