// The library's parallel loops, run serially on a worker's one thread.

#include "base/parallel.hpp"

#include <memory>
#include <utility>
#include "base/error.hpp"
#include "base/isolation.hpp"
#include "turns.hpp"

namespace cairn {
namespace {

using Clock = std::chrono::steady_clock;

struct Turn {
  std::size_t next = 0;
  Clock::time_point end;
  bool stopped = false;
  bool done = false;
};

/// The first loop that starts claims this, so that nested loops run to completion.
Turn* unclaimed_turn = nullptr;

}  // namespace

Result<void> parallel_for(std::size_t count, const std::function<Result<void>(std::size_t)>& work) {
  Turn* const turn = std::exchange(unclaimed_turn, nullptr);
  const std::size_t first = turn != nullptr ? turn->next : 0;
  std::size_t next = first;
  while (next < count) {
    CAIRN_TRY(work(next++));
    if (turn != nullptr && Clock::now() >= turn->end) break;
  }
  if (first == 0 && next == count) return {};
  *turn = {.next = next, .stopped = true, .done = next >= count};
  return fail(ErrorCode::cancelled, "the turn is over");
}

void run_isolated(const std::function<void()>& work) { work(); }

int thread_count() { return 1; }

Result<bool> web::Turns::take(std::chrono::milliseconds length, const std::function<Result<void>()>& job) {
  Turn turn{.next = std::exchange(next_, 0), .end = Clock::now() + length};
  unclaimed_turn = &turn;
  const std::shared_ptr<void> withdraw(nullptr, [](void*) { unclaimed_turn = nullptr; });
  const Result<void> outcome = job();
  if (!turn.stopped) return outcome.and_then([] { return Result<bool>(true); });
  if (!turn.done) next_ = turn.next;
  return turn.done;
}

}  // namespace cairn
