#include "platform/interrupt.hpp"

#include <array>
#include <atomic>
#include <csignal>

namespace cairn {
namespace {

constexpr std::array kStopSignals{SIGINT, SIGHUP, SIGTERM};

std::atomic<int> caught_signal = 0;

}  // namespace

struct InterruptGuard::Handlers : std::array<struct sigaction, kStopSignals.size()> {};

InterruptGuard::InterruptGuard() : earlier_(std::make_unique<Handlers>()) {
  struct sigaction action{};
  action.sa_handler = [](int signal) { caught_signal = signal; };
  action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
  for (std::size_t i = 0; i < kStopSignals.size(); ++i) {
    sigaction(kStopSignals[i], nullptr, &(*earlier_)[i]);
    // Under nohup, or in the background of a script, a signal stays ignored.
    if ((*earlier_)[i].sa_handler != SIG_IGN) sigaction(kStopSignals[i], &action, nullptr);
  }
}

InterruptGuard::~InterruptGuard() {
  for (std::size_t i = 0; i < kStopSignals.size(); ++i) sigaction(kStopSignals[i], &(*earlier_)[i], nullptr);
  if (interrupted()) std::raise(caught_signal);
}

bool InterruptGuard::interrupted() { return caught_signal != 0; }

}  // namespace cairn
