#pragma once

// Writes and reads images of linear light, with no code of the library's or of OpenEXR's.

#include <map>
#include <string>
#include <vector>

#include "cairn/image.hpp"

namespace cairn {

/// An EXR file's channels by name, each in rows from the top.
using ExrPlanes = std::map<std::string, std::vector<float>>;

/// An uncompressed file of floats, whose data window starts at (-3, 5).
std::string exr_file(Size size, const ExrPlanes& planes);

/// Reads a ZIP-compressed scan-line file of halves and floats. Throws, which fails the test, on anything else.
ExrPlanes planes_of_exr(const std::string& file);

/// A run-length encoded Radiance file of 8 by 2 pixels: (2, 1, 0.5) above (0.5, 0.5, 0.5).
std::string hdr_file();

}  // namespace cairn
