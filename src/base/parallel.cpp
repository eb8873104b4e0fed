#include "base/parallel.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include <atomic>
#include <mutex>

#include "base/isolation.hpp"
#include "base/tasks.hpp"
#include "cairn/threads.hpp"
#include "platform/process.hpp"

namespace cairn {
namespace {

/// oneTBB's workers outlive each loop, and may still be returning from Cairn's code when it ends. So a plug-in that has
/// started them must stay in memory.
void pin_for_workers() {
  static std::once_flag once;
  std::call_once(once, pin_own_module);
}

}  // namespace

Result<void> parallel_for(std::size_t count, const std::function<Result<void>(std::size_t)>& work) {
  if (count <= 1) return count == 0 ? Result<void>() : work(0);
  pin_for_workers();
  std::atomic<std::size_t> first_failed = count;
  std::mutex mutex;
  Result<void> outcome;
  // Isolation stops a thread that waits here from stealing an outer loop's task while it holds that loop's state.
  tbb::this_task_arena::isolate([&] {
    tbb::parallel_for(std::size_t{0}, count, [&](std::size_t i) {
      if (i > first_failed.load(std::memory_order_relaxed)) return;
      auto result = work(i);
      if (result) return;
      const std::scoped_lock lock(mutex);
      if (i > first_failed) return;
      first_failed = i;
      outcome = std::move(result);
    });
  });
  return outcome;
}

void run_isolated(const std::function<void()>& work) { tbb::this_task_arena::isolate(work); }

void with_tasks(const std::function<void(const StartTask&)>& work) {
  pin_for_workers();
  tbb::this_task_arena::isolate([&] {
    tbb::task_group tasks;
    work([&](std::function<void()> task) { tasks.run(std::move(task)); });
    tasks.wait();
  });
}

int thread_count() { return tbb::this_task_arena::max_concurrency(); }

void with_threads(int count, const std::function<void()>& work) {
  if (count <= 0) {
    work();
    return;
  }
  pin_for_workers();
  // The arena sets the count. The pool only has to be large enough, and is never shrunk under the host's other work.
  const tbb::global_control pool(tbb::global_control::max_allowed_parallelism, std::max(count, thread_count()));
  tbb::task_arena(count).execute(work);
}

}  // namespace cairn
