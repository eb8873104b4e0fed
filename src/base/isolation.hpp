#pragma once

#include <functional>

namespace cairn {

/// Calls `work` on this thread. If that waits in a oneTBB loop of its own, the thread takes up no task of an outer loop
/// meanwhile, which could wait for what the caller holds. Use it to call a program's code under a lock.
void run_isolated(const std::function<void()>& work);

}  // namespace cairn
