#pragma once

#include <map>
#include <unordered_map>

#include "formats/written_part.hpp"

namespace cairn {

/// How much one value is used.
struct VoxelUse {
  std::uint64_t cells = 0;
  std::uint64_t seen = 0;  ///< Those that are not buried.
};

/// The 255 entries of a .vox file, and the one that stands for each of a world's values.
struct VoxPalette {
  /// `uses` is by the bits of colours and materials. A material keeps its palette index if no commoner one has it.
  /// The rest share the entries that are left, and are quantised if those are too few.
  static Result<VoxPalette> of(const std::map<std::uint32_t, VoxelUse>& uses, std::span<const Material> materials,
                               Losses& losses);

  std::vector<Material> entries;  ///< By index. That of 0 is never used.
  std::unordered_map<std::uint32_t, std::uint8_t> indices;
};

}  // namespace cairn
