#pragma once

#include <cstddef>
#include <functional>
#include <thread>

#include "cairn/result.hpp"

namespace cairn {

/// Calls `work(i)` for each i below `count`, on any thread and in any order. If some fail, the error is that of the
/// lowest i, as it would be on one thread.
Result<void> parallel_for(std::size_t count, const std::function<Result<void>(std::size_t)>& work);

/// How many threads `parallel_for` may use.
int thread_count();

/// A thread for work that mostly waits, such as loading. Destroying it waits for the work to end.
using BackgroundThread = std::jthread;

}  // namespace cairn
