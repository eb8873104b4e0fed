#pragma once

#include <string>

namespace cairn {

/// A square from (0, 0, 0.5) to (8, 8, 0.5) with texture coordinates, as Draco packs it by either of its methods.
std::string draco_square(bool edgebreaker);

/// Returns the members of a glTF asset whose one mesh is that square, in a file m.bin of this size, with the texture
/// t.png.
std::string draco_asset(std::size_t bytes);

}  // namespace cairn
