#pragma once

// Blocks before 1.13 by name and properties, as structure files and the first litematics and Sponge schematics have
// them. Many of the names were given to other blocks later.

#include <span>

#include "formats/minecraft/legacy.hpp"

namespace cairn::minecraft {

/// Whether a palette is in the words of 1.12. Some converters state a version that their names do not have, so the
/// names decide where they can. `data_version` is none if the file does not state it.
bool has_legacy_names(std::span<const BlockState> palette, std::optional<int> data_version, bool by_default);

struct FlattenedBlock {
  BlockState state;  ///< Today's, as far as the old name and properties alone tell.
  LegacyBlock block = 0;

  /// None for a block that the game did not have.
  static std::optional<FlattenedBlock> of(const BlockState& old);

  /// `state`, with what the neighbours and the block entity add. `legacy` is `block` in its context.
  BlockState in_context(LegacyState legacy) const;
};

}  // namespace cairn::minecraft
