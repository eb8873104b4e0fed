#pragma once

// The palette files of voxel and pixel editors.

#include <cstddef>
#include <filesystem>
#include <span>
#include <vector>

#include "cairn/losses.hpp"
#include "cairn/material.hpp"
#include "cairn/result.hpp"

namespace cairn {

inline constexpr std::size_t kMaxPaletteEntries = 4096;

/// Reads the entries of a palette, in order. The format is recognised by content: a MagicaVoxel .vox file with its
/// materials, a PNG, a GIMP or Goxel .gpl, a JASC .pal, or a list of RRGGBB or AARRGGBB with one on each line.
///
/// An image gives each of its colours once. A .vox file's last entries are left out if they all are the same.
Result<std::vector<Material>> read_palette(const std::filesystem::path& path);

/// Writes a .vox, .png, .gpl or .hex file, and atomically replaces any that is there. Only a .vox file holds more than
/// colours, and it has room for 255 entries. Returns how many entries lost each kind of thing.
Result<Losses> write_palette(std::span<const Material> entries, const std::filesystem::path& path);

}  // namespace cairn
