#include "kit/worker.hpp"

#include <utility>

namespace cairn::editor {

Worker::Worker(std::function<void()> wake) : wake_(std::move(wake)), thread_([this] { serve(); }) {}

Worker::~Worker() {
  {
    const std::scoped_lock lock(mutex_);
    closing_ = true;
  }
  changed_.notify_one();
  thread_.join();
}

void Worker::add(std::function<Reply()> task) {
  ++undelivered_;
  {
    const std::scoped_lock lock(mutex_);
    tasks_.push_back(std::move(task));
  }
  changed_.notify_one();
}

bool Worker::deliver() {
  std::deque<Reply> replies;
  {
    const std::scoped_lock lock(mutex_);
    replies.swap(replies_);
  }
  for (const Reply& reply : replies) {
    --undelivered_;
    reply();
  }
  return !replies.empty();
}

void Worker::serve() {
  while (true) {
    std::function<Reply()> task;
    {
      std::unique_lock lock(mutex_);
      changed_.wait(lock, [&] { return closing_ || !tasks_.empty(); });
      if (tasks_.empty()) return;
      task = std::move(tasks_.front());
      tasks_.pop_front();
    }
    Reply reply = task();
    {
      const std::scoped_lock lock(mutex_);
      replies_.push_back(std::move(reply));
    }
    wake_();
  }
}

}  // namespace cairn::editor
