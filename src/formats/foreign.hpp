#pragma once

#include <string>

#include "base/bytes.hpp"

namespace cairn {

/// What `describe_foreign` says of a scene, which holds more than a world.
inline constexpr std::string_view kIsScene = "this is a scene, where a single world or model is needed";

/// For a file that no reader recognises: what it is, as far as that can be told, and what to do.
std::string describe_foreign(Bytes bytes);

}  // namespace cairn
