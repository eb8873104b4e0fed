#pragma once

#include <condition_variable>
#include <deque>
#include <exception>
#include <mutex>

#include "base/tasks.hpp"
#include "cairn/result.hpp"

namespace cairn {

/// A pipeline of two stages. Jobs run in parallel, and each returns a *commit*, which runs on the thread that added
/// the job, in the order of adding. So serial work, such as writing a file, overlaps the jobs that follow it, and
/// its result does not depend on the thread count. A job may use `parallel_for`, which occupies any idle threads.
class JobQueue {
 public:
  using Commit = std::function<Result<void>()>;
  using Job = std::function<Result<Commit>()>;

  /// Calls `feed`, and commits all that it adds. At most `window` jobs are uncommitted at a time, which bounds their
  /// memory. The first error or exception, in the order of the jobs, drops the rest. No job outlives this call.
  static Result<void> run(std::size_t window, const std::function<Result<void>(JobQueue&)>& feed);

  /// It first commits as many jobs as make room in the window.
  Result<void> add(Job job);

  /// Returns once the first `count` jobs are committed.
  Result<void> commit_first(std::size_t count);

  std::size_t added() const { return committed_ + entries_.size(); }
  std::size_t committed() const { return committed_; }

 private:
  struct Entry {
    Job job;
    bool is_done = false;
    Result<Commit> commit{};
    std::exception_ptr thrown{};
  };

  explicit JobQueue(std::size_t window);

  /// Runs the oldest job that has not started, with the lock released.
  void run_next(std::unique_lock<std::mutex>& lock);
  void serve();
  Entry take_oldest();

  std::size_t threads_;
  std::size_t window_;
  std::size_t committed_ = 0;
  const StartTask* start_task_ = nullptr;

  std::mutex mutex_;  // Guards the members below. Only the thread that adds jobs changes the length of `entries_`.
  std::condition_variable oldest_done_;
  std::deque<Entry> entries_;
  std::size_t started_ = 0;  // How many of `entries_`, from the first on.
  std::size_t servers_ = 0;
};

}  // namespace cairn
