#pragma once

#include <functional>

namespace cairn {

/// Runs `work`, in which Cairn uses `count` threads, the caller's included. Elsewhere, or with 0, it uses every core.
/// No result depends on the count.
void with_threads(int count, const std::function<void()>& work);

}  // namespace cairn
