#include "platform/names.hpp"

#include <fmt/core.h>

#include <random>

namespace cairn {

std::string random_hex() { return fmt::format("{:08x}", std::random_device()()); }

}  // namespace cairn
