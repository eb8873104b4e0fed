#pragma once

#include "formats/formats.hpp"

namespace cairn::minecraft {

/// Reads Sponge, Litematica, MCEdit and structure files, which are all NBT, and are told apart by their keys.
Result<WorldState> read_schematic(Bytes bytes, const Reading& reading);

/// Writes version 3 of the Sponge format.
Result<Losses> write_schematic(const WorldState& state, const std::filesystem::path& path, const SaveOptions& options);

}  // namespace cairn::minecraft
