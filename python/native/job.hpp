#pragma once

#include <chrono>
#include <exception>
#include <functional>
#include <thread>

#include "cairn/progress.hpp"
#include "convert.hpp"

namespace cairn::python {

/// Runs a call into the library without the GIL, with as many threads as `cairn.threads` allows. The job takes the GIL
/// back a few times a second, to run Python's signal handlers and to report. An exception from either cancels it.
class Job {
 public:
  /// `progress` is None, or is called with the fraction done and the stage's name.
  explicit Job(nb::handle progress = nb::none());

  /// Returns the value of the `Result` that `work` returns, or raises. `work` must not touch a Python object.
  template <typename Work>
  auto run(const Work& work) {
    decltype(work()) result = Error{};
    run_unlocked([&] { result = work(); });
    return unwrap(std::move(result));
  }

  /// The callback is valid during `run`. Threads other than the job's own may not call it.
  ProgressCallback progress();

  /// A `parallel_for` that reports its progress, and can be cancelled.
  Result<void> for_each(std::string_view stage, std::size_t count,
                        const std::function<Result<void>(std::size_t)>& work);

  /// Returns a callback that collects the library's warnings.
  std::function<void(const std::string&)> warn();
  nb::list warnings() const { return list_of(warnings_); }

 private:
  void run_unlocked(const std::function<void()>& work);
  bool report(const Progress& now);

  nb::handle progress_;
  std::thread::id own_thread_ = std::this_thread::get_id();
  PyThreadState* state_ = nullptr;
  std::chrono::steady_clock::time_point next_report_;
  std::exception_ptr raised_;
  std::vector<std::string> warnings_;
};

/// Sets the number of threads for this thread's jobs, where 0 means every core. Returns the old number.
int limit_threads(int count);

/// Waits for the jobs of daemon threads to stop, so that the process does not destroy what they use as it exits.
void wait_for_jobs();

}  // namespace cairn::python
