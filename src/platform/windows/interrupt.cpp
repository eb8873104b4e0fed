#include "platform/interrupt.hpp"

#include <atomic>

#include "platform/windows/win32.hpp"

namespace cairn {
namespace {

std::atomic<bool> was_interrupted = false;

/// Windows runs this on a thread of its own. Returning false passes the event on, which ends the program.
BOOL WINAPI note_interruption(DWORD event) {
  if (was_interrupted.exchange(true)) return FALSE;
  // When the console closes, the program ends as soon as this returns, or after five seconds.
  if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT) ::Sleep(INFINITE);
  return TRUE;
}

}  // namespace

struct InterruptGuard::Handlers {};

InterruptGuard::InterruptGuard() { ::SetConsoleCtrlHandler(note_interruption, TRUE); }

InterruptGuard::~InterruptGuard() {
  // Removing a handler would wait for one that is running.
  if (interrupted()) win32::end_program(STATUS_CONTROL_C_EXIT);
  ::SetConsoleCtrlHandler(note_interruption, FALSE);
}

bool InterruptGuard::interrupted() { return was_interrupted; }

}  // namespace cairn
