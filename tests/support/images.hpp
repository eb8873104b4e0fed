#pragma once

#include <string>

#include "cairn/image.hpp"

namespace cairn {

/// Both throw, which fails the test, on a file that is not of the format.
Image decode_png(const std::string& bytes);
DepthImage decode_pfm(const std::string& bytes);

}  // namespace cairn
