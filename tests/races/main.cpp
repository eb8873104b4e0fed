// Built with ThreadSanitizer, which fails the run if it sees a race.

#include <cstdio>
#include <string_view>
#include <vector>

#include "base/isolation.hpp"
#include "base/parallel.hpp"
#include "base/tasks.hpp"
#include "races/races.hpp"

namespace cairn {

void run_isolated(const std::function<void()>& work) { work(); }

int thread_count() { return race_threads; }

// These replace the versions that use oneTBB, whose synchronisation ThreadSanitizer cannot see.

void with_tasks(const std::function<void(const StartTask&)>& work) {
  std::vector<std::jthread> threads;
  work([&](std::function<void()> task) { threads.emplace_back(std::move(task)); });
}

Result<void> parallel_for(std::size_t count, const std::function<Result<void>(std::size_t)>& work) {
  std::vector<Result<void>> outcomes(count);
  {
    const std::size_t stride = std::min<std::size_t>(count, thread_count());
    std::vector<std::jthread> threads(stride);
    for (std::size_t first = 0; first < stride; ++first) {
      threads[first] = std::jthread([&, first] {
        for (std::size_t i = first; i < count; i += stride) outcomes[i] = work(i);
      });
    }
  }
  for (const Result<void>& outcome : outcomes) CAIRN_TRY(outcome);
  return {};
}

}  // namespace cairn

int main(int argc, char** argv) {
  try {
    if (argc != 2) return 2;
    const std::string_view name = argv[1];
    if (name == "storage") {
      cairn::race_in_storage();
    } else if (name == "live") {
      cairn::race_in_a_live_world();
    } else {
      cairn::race_in_drawing();
    }
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
