#include "job.hpp"

#include <atomic>
#include <utility>

#include "base/parallel.hpp"
#include "cairn/threads.hpp"

namespace cairn::python {
namespace {

/// Taking the GIL can wait for 5 ms if another thread is busy, so reports must be much rarer than that.
constexpr std::chrono::milliseconds kBetweenReports{50};

thread_local int thread_limit = 0;
std::atomic<int> unlocked_jobs = 0;

PyThreadState* release_gil() {
  ++unlocked_jobs;
  return PyEval_SaveThread();
}

/// While Python exits, it ends a daemon thread that asks for the GIL by unwinding its stack, which the library would
/// not survive. Such a thread sleeps instead, as it does from Python 3.14 on.
void restore_gil(PyThreadState* state) {
  --unlocked_jobs;
  try {
    PyEval_RestoreThread(state);
  } catch (...) {
    for (;;) std::this_thread::sleep_for(std::chrono::hours(1));
  }
}

}  // namespace

Job::Job(nb::handle progress) : progress_(progress) {
  // With a callback the first report is made at once. Without one, a short job never takes the GIL back.
  if (progress.is_none()) next_report_ = std::chrono::steady_clock::now() + kBetweenReports;
}

void Job::run_unlocked(const std::function<void()>& work) {
  std::exception_ptr thrown;
  state_ = release_gil();
  try {
    with_threads(thread_limit, work);
  } catch (...) {
    thrown = std::current_exception();
  }
  restore_gil(state_);
  if (raised_) std::rethrow_exception(raised_);
  if (thrown) std::rethrow_exception(thrown);
}

bool Job::report(const Progress& now) {
  if (std::this_thread::get_id() != own_thread_) return true;
  if (raised_) return false;
  if (std::chrono::steady_clock::now() < next_report_) return true;
  restore_gil(state_);
  try {
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
    if (!progress_.is_none()) progress_(now.fraction, to_python(now.stage));
  } catch (const std::exception&) {
    raised_ = std::current_exception();
  }
  state_ = release_gil();
  next_report_ = std::chrono::steady_clock::now() + kBetweenReports;
  return !raised_;
}

ProgressCallback Job::progress() {
  return [this](const Progress& now) { return report(now); };
}

Result<void> Job::for_each(std::string_view stage, std::size_t count,
                           const std::function<Result<void>(std::size_t)>& work) {
  std::atomic<std::size_t> started = 0;
  std::atomic<bool> is_cancelled = false;
  return parallel_for(count, [&](std::size_t i) -> Result<void> {
    if (!report({stage, static_cast<double>(started++) / static_cast<double>(count)})) is_cancelled = true;
    if (is_cancelled) return Error{ErrorCode::cancelled, "it was cancelled"};
    return work(i);
  });
}

std::function<void(const std::string&)> Job::warn() {
  return [this](const std::string& message) { warnings_.push_back(message); };
}

int limit_threads(int count) { return std::exchange(thread_limit, count); }

void wait_for_jobs() {
  constexpr int kMostWaits = 1000;
  for (int i = 0; i < kMostWaits && unlocked_jobs > 0; ++i) std::this_thread::sleep_for(std::chrono::milliseconds(10));
}

}  // namespace cairn::python
