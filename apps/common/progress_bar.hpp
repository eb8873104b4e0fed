#pragma once

#include <chrono>

#include "cairn/progress.hpp"

namespace cairn::cli {

/// Shows long work on standard error, if that is a terminal, and wipes the line when it is destroyed.
class ProgressBar {
 public:
  ProgressBar() = default;
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() { wipe(); }

  /// The callback must not outlive the bar. Under an `InterruptGuard`, it stops the work after Ctrl-C.
  ProgressCallback callback();

  /// Erases the bar, to make room for a message.
  void wipe();

 private:
  using Clock = std::chrono::steady_clock;

  void draw(const Progress& progress);

  Clock::time_point start_ = Clock::now();
  Clock::time_point drawn_at_ = start_;
  std::size_t shown_letters_ = 0;
};

}  // namespace cairn::cli
