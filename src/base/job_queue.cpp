#include "base/job_queue.hpp"

#include <algorithm>
#include <utility>

#include "base/error.hpp"
#include "base/parallel.hpp"

namespace cairn {

JobQueue::JobQueue(std::size_t window)
    : threads_(thread_count()),
      // A longer queue than this would hold more memory, and keep no more threads busy.
      window_(std::clamp<std::size_t>(window, 1, 4 * threads_ - 3)) {}

Result<void> JobQueue::run(std::size_t window, const std::function<Result<void>(JobQueue&)>& feed) {
  JobQueue queue(window);
  Result<void> outcome;
  std::exception_ptr thrown;
  with_tasks([&](const StartTask& start_task) {
    queue.start_task_ = &start_task;
    try {
      outcome = feed(queue);
      if (outcome) outcome = queue.commit_first(queue.added());
    } catch (...) {
      thrown = std::current_exception();
    }
    const std::scoped_lock lock(queue.mutex_);
    queue.started_ = queue.entries_.size();
  });
  if (thrown) std::rethrow_exception(thrown);
  return outcome;
}

Result<void> JobQueue::add(Job job) {
  if (entries_.size() == window_) CAIRN_TRY(commit_first(committed_ + 1));
  {
    const std::scoped_lock lock(mutex_);
    entries_.push_back({std::move(job)});
    if (servers_ + 1 == threads_) return {};
    ++servers_;
  }
  (*start_task_)([this] { serve(); });
  return {};
}

Result<void> JobQueue::commit_first(std::size_t count) {
  while (committed_ < count) {
    const Entry entry = take_oldest();
    ++committed_;
    if (entry.thrown) std::rethrow_exception(entry.thrown);
    if (!entry.commit) return tl::unexpected(entry.commit.error());
    CAIRN_TRY((*entry.commit)());
  }
  return {};
}

JobQueue::Entry JobQueue::take_oldest() {
  std::unique_lock lock(mutex_);
  while (!entries_.front().is_done) {
    // Nothing is committed or added while this thread runs a job, so it takes one only if the others have enough left.
    if (started_ == 0 || entries_.size() - started_ >= threads_) {
      run_next(lock);
    } else {
      oldest_done_.wait(lock);
    }
  }
  Entry entry = std::move(entries_.front());
  entries_.pop_front();
  --started_;
  return entry;
}

void JobQueue::run_next(std::unique_lock<std::mutex>& lock) {
  Entry& entry = entries_[started_++];
  lock.unlock();
  try {
    entry.commit = std::exchange(entry.job, {})();
  } catch (...) {
    entry.thrown = std::current_exception();
  }
  lock.lock();
  entry.is_done = true;
  if (&entry == &entries_.front()) oldest_done_.notify_one();
}

void JobQueue::serve() {
  std::unique_lock lock(mutex_);
  while (started_ < entries_.size()) run_next(lock);
  --servers_;
}

}  // namespace cairn
