#pragma once

#include <cstdint>
#include <filesystem>
#include <span>

#include "cairn/result.hpp"
#include "cairn/world.hpp"

namespace cairn {

/// How a world is made, from a file or from memory.
struct OpenOptions {};

/// Reads a file, gzipped or not, whose format is recognised by its content. Errors start with the file's name.
Result<World> open(const std::filesystem::path& path, const OpenOptions& options = {});

/// As `open`, for a file's bytes. Like the calls below, it keeps no reference to its input.
Result<World> from_file_bytes(std::span<const std::uint8_t> bytes, const OpenOptions& options = {});

/// The extent of a slab map. The default is that of Ace of Spades.
struct SlabSize {
  int width = 512;  ///< Columns in a row, along X.
  int depth = 512;  ///< Rows, along Z.
  int height = 64;  ///< Along Y, from 1 to 256.
};

/// Reads the columns of a .vxl map, with no header. They must use up `columns` exactly.
Result<World> from_slabs(std::span<const std::uint8_t> columns, SlabSize size, const OpenOptions& options = {});

}  // namespace cairn
