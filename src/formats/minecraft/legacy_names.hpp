#pragma once

// Blocks before 1.13 by name and properties, as structure files and the first litematics and Sponge schematics have
// them. Many of the names were given to other blocks later.

#include <span>

#include "formats/minecraft/legacy.hpp"

namespace cairn::minecraft {

/// Whether a palette uses the names of 1.12. Some converters state a version that does not match their names, so the
/// names decide where they can. `data_version` is empty if the file does not state it.
bool has_legacy_names(std::span<const BlockState> palette, std::optional<int> data_version, bool by_default);

struct FlattenedBlock {
  BlockState state;  ///< The current state, as far as the old name and properties alone determine it.
  LegacyBlock block = 0;

  /// Returns nothing for a block that the game did not have.
  static std::optional<FlattenedBlock> of(const BlockState& old);

  /// `state`, with what the neighbours and the block entity add. `legacy` is `block` in its context.
  BlockState in_context(LegacyState legacy) const;
};

}  // namespace cairn::minecraft
