#pragma once

#include <cstddef>

namespace cairn {

/// How many times this thread has called `operator new`, which the test program replaces.
std::size_t allocation_count();

}  // namespace cairn
