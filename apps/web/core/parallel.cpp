// The library's parallel loops, run serially. Each worker has a copy of the library and one thread.

#include "base/parallel.hpp"

#include "base/isolation.hpp"
#include "base/tasks.hpp"

namespace cairn {

Result<void> parallel_for(std::size_t count, const std::function<Result<void>(std::size_t)>& work) {
  for (std::size_t i = 0; i < count; ++i) CAIRN_TRY(work(i));
  return {};
}

void run_isolated(const std::function<void()>& work) { work(); }

void with_tasks(const std::function<void(const StartTask&)>& work) {
  work([](const std::function<void()>& task) { task(); });
}

int thread_count() { return 1; }

}  // namespace cairn
