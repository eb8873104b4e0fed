#pragma once

// Runs work off the drawing thread, and returns its results there.

#include <atomic>
#include <condition_variable>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <system_error>
#include <thread>

#include "cairn/progress.hpp"
#include "kit/errors.hpp"

namespace cairn::editor {

/// Returns the `Result` of `work`, or the exception that it threw as an error.
template <typename Work>
auto guarded(const Work& work) -> decltype(work()) {
  try {
    return work();
  } catch (const std::bad_alloc&) {
    return failure(ErrorCode::too_large, "there is not enough memory");
  } catch (const std::system_error& error) {
    return failure(ErrorCode::io, "{}", error.what());
  } catch (const std::exception& error) {
    return failure(ErrorCode::unsupported, "{}", error.what());
  }
}

/// A thread that runs tasks in order. Only one other thread, its owner, may use it.
class Worker {
 public:
  /// `wake` is called on the worker's thread when `deliver` has something to do.
  explicit Worker(std::function<void()> wake);
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;

  /// Finishes all tasks, and drops their results.
  ~Worker();

  /// `work` returns a `Result`, which `deliver` later hands to `done`.
  template <typename Work, typename Done>
  void run(Work work, Done done) {
    add([work = std::move(work), done = std::move(done)]() -> Reply {
      return [done, result = std::make_shared<decltype(work())>(guarded(work))] { done(std::move(*result)); };
    });
  }

  /// Calls `done` for each finished task, and returns whether there were any. A `done` may add tasks.
  bool deliver();

  /// Returns true until the result of every task has been delivered.
  bool busy() const { return undelivered_ > 0; }

 private:
  using Reply = std::function<void()>;

  void add(std::function<Reply()> task);
  void serve();

  std::function<void()> wake_;
  std::size_t undelivered_ = 0;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::function<Reply()>> tasks_;
  std::deque<Reply> replies_;
  bool closing_ = false;
  std::thread thread_;
};

/// The progress of some long work, shared between its thread and the window's.
struct Meter {
  std::atomic<bool> running = false;
  std::atomic<double> fraction = 0;
  std::atomic<bool> cancelled = false;

  void start() {
    fraction = 0;
    cancelled = false;
    running = true;
  }

  ProgressCallback callback() {
    return [this](const Progress& progress) {
      fraction = progress.fraction;
      return !cancelled;
    };
  }
};

}  // namespace cairn::editor
