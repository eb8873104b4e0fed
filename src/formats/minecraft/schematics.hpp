#pragma once

#include "formats/formats.hpp"

namespace cairn::minecraft {

/// Reads Sponge, Litematica, MCEdit and structure files, which are all NBT, and are told apart by their keys.
Result<WorldState> read_schematic(Bytes bytes, const Reading& reading);

}  // namespace cairn::minecraft
