#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace cairn {

/// Another program, whose standard input this one writes. The terminal's Ctrl-C does not reach it. The destructor kills
/// it if it is still running.
class ChildProcess {
 public:
  ChildProcess() = default;
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess();

  /// Looks for the first word on the PATH, and runs it with no shell. What it prints goes to the file `log`. After a
  /// failure, `errno` says why. No earlier program may still be running.
  bool start(std::vector<std::string> words, const std::filesystem::path& log);

  /// Returns false if the program has stopped reading.
  bool write(std::span<const std::uint8_t> bytes) const;

  /// Closes its input and waits for it to end. Returns whether it succeeded.
  bool finish();

 private:
  std::intptr_t id_ = 0;
  std::intptr_t input_ = -1;
};

}  // namespace cairn
