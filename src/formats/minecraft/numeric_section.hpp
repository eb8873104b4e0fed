#pragma once

// A section before 1.13, in the game's layout or in that of a mod for more ids: NotEnoughIDs, JustEnoughIDs,
// RoughlyEnoughIDs or EndlessIDs.

#include "formats/minecraft/legacy_ids.hpp"
#include "formats/minecraft/section.hpp"
#include "nbt/nbt.hpp"

namespace cairn::minecraft {

/// Indexed by 256 y + 16 z + x.
using SectionBlocks = std::array<LegacyBlock, kSectionCells>;

bool is_numeric_section(const Nbt& section);

Result<void> unpack_numeric_section(const Nbt& section, LegacyBlocks& known, SectionBlocks& blocks);

}  // namespace cairn::minecraft
