#pragma once

// The entries that the Palette panel offers, and their finishes.

#include <vector>

#include "cairn/edit.hpp"

namespace cairn::editor {

enum class Finish : std::uint8_t { matte, glow, glass, metal };

/// Returns the palette of a world's file, or else a general one.
std::vector<Material> first_palette(const Snapshot& world);

/// An entry that is only a colour gives a `Color`, and a block gives an entry of its colour.
Ink ink_of_entry(const Material& entry);
Material entry_of_ink(const Ink& ink);

/// Returns the entry's colour with the usual settings of a finish.
Material with_finish(const Material& entry, Finish finish);
Finish finish_of(const Material& entry);

}  // namespace cairn::editor
