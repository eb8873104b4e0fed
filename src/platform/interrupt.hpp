#pragma once

#include <memory>

namespace cairn {

/// While the guard lives, Ctrl-C, a closed terminal or a request to terminate only sets `interrupted`. The work can
/// then stop through its progress callback and remove its partial output. The guard's destructor raises the signal
/// again, which ends the program. A second signal ends it at once.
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
