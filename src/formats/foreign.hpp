#pragma once

#include <string>

#include "base/bytes.hpp"

namespace cairn {

/// For a file that no reader recognises: what it is, as far as that can be told, and what to do.
std::string describe_foreign(Bytes bytes);

}  // namespace cairn
