#pragma once

#include <memory>

namespace cairn {

/// While it lives, Ctrl-C, a hang-up or a request to terminate only asks the work to stop, through its progress
/// callback, so that the work can remove what it has half written. The program then ends by that signal, as the guard
/// is destroyed. A second signal ends it at once.
class InterruptGuard {
 public:
  InterruptGuard();
  InterruptGuard(const InterruptGuard&) = delete;
  InterruptGuard& operator=(const InterruptGuard&) = delete;
  ~InterruptGuard();

  static bool interrupted();

 private:
  struct Handlers;

  std::unique_ptr<Handlers> earlier_;
};

}  // namespace cairn
