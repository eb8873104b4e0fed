#include "common/progress_bar.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <utility>

#include "platform/interrupt.hpp"
#include "platform/shell.hpp"

namespace cairn::cli {

void ProgressBar::wipe() {
  if (shown_letters_ != 0) std::fputs(fmt::format("\r{:{}}\r", "", std::exchange(shown_letters_, 0)).c_str(), stderr);
}

ProgressCallback ProgressBar::callback() {
  return [this, visible = is_terminal(stderr)](const Progress& progress) {
    if (visible && Clock::now() - drawn_at_ >= std::chrono::milliseconds(250)) draw(progress);
    return !InterruptGuard::interrupted();
  };
}

void ProgressBar::draw(const Progress& progress) {
  constexpr int kWidth = 30;
  drawn_at_ = Clock::now();
  const std::string filled(static_cast<std::size_t>(progress.fraction * kWidth), '#');
  std::string line =
      fmt::format("[{:{}}] {:3}% {}", filled, kWidth, static_cast<int>(100 * progress.fraction), progress.stage);
  const double spent = std::chrono::duration<double>(drawn_at_ - start_).count();
  // A job of hours should not take minutes to say so.
  if (progress.fraction >= (spent > 5 ? 1e-6 : 0.01)) {
    const auto left = static_cast<std::int64_t>(spent * (1 - progress.fraction) / progress.fraction);
    line += left < 3600 ? fmt::format(", about {}:{:02} left", left / 60, left % 60)
                        : fmt::format(", about {}:{:02}:{:02} left", left / 3600, left / 60 % 60, left % 60);
  }
  // Spaces cover the last line, because not every console knows escape sequences.
  shown_letters_ = std::max(shown_letters_, line.size());
  std::fputs(fmt::format("\r{:{}}", line, shown_letters_).c_str(), stderr);
}

}  // namespace cairn::cli
