#pragma once

#include <condition_variable>
#include <memory>
#include <mutex>
#include <vector>

namespace cairn {

/// An object pool for things that are costly to create, and that serve one thread at a time.
template <typename T>
class Pool {
 public:
  struct GiveBack {
    Pool* pool;
    void operator()(T* item) const { pool->add(std::unique_ptr<T>(item)); }
  };
  using Loan = std::unique_ptr<T, GiveBack>;

  void add(std::unique_ptr<T> item) {
    const std::scoped_lock lock(mutex_);
    idle_.push_back(std::move(item));
    returned_.notify_one();
  }

  /// Waits until an object is free.
  Loan borrow() {
    std::unique_lock lock(mutex_);
    returned_.wait(lock, [&] { return !idle_.empty(); });
    return take();
  }

  Loan borrow_or_make() {
    const std::scoped_lock lock(mutex_);
    if (idle_.empty()) idle_.push_back(std::make_unique<T>());
    return take();
  }

 private:
  Loan take() {
    Loan loan(idle_.back().release(), {this});
    idle_.pop_back();
    return loan;
  }

  std::mutex mutex_;
  std::condition_variable returned_;
  std::vector<std::unique_ptr<T>> idle_;
};

}  // namespace cairn
