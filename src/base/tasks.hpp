#pragma once

#include <functional>

namespace cairn {

/// Offers a task to another of `parallel_for`'s threads. It may not start until `with_tasks` ends, and must not throw.
using StartTask = std::function<void(std::function<void()>)>;

/// Calls `work` on this thread, and then waits for the tasks that it started. `work` must not throw.
void with_tasks(const std::function<void(const StartTask&)>& work);

}  // namespace cairn
