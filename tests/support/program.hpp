#pragma once

#include <gtest/gtest.h>

#include <chrono>
#include <cstdint>
#include <functional>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "support/temp_dir.hpp"

namespace cairn {

struct Outcome {
  int status = 0;  ///< 128 plus the signal, if one ended the program.
  std::string out;
  std::string err;
  std::uint64_t peak_bytes = 0;  ///< Its greatest resident set, which Windows does not measure.

  /// Parses standard output. Throws, which fails the test, unless the run succeeded and printed one JSON value.
  nlohmann::json json() const;

  /// Whether the status is 2, standard output is empty, and standard error is one message that holds `words`.
  testing::AssertionResult refused(std::string_view words) const;
};

struct ProgramLimits {
  std::uint64_t memory_bytes = 0;  ///< Limits data, stacks included; 0 for no limit.
  std::uint64_t file_bytes = 0;    ///< A write past this kills the program; 0 for no limit.
  std::uint64_t disk_bytes = 0;    ///< A write past this size of a file fails, as on a full disk; 0 for no limit.
  std::uint64_t open_files = 0;    ///< 0 for no limit.
  /// This is polled while the program runs. Its first non-zero result is sent to the program as a signal.
  std::function<int()> signal;
};

/// Returns a `ProgramLimits::signal` that kills the program once `delay` has passed from now.
std::function<int()> kill_after(std::chrono::steady_clock::duration delay);

/// The path of the real `cairn` program, or of its sanitized build.
const char* program_under_test();

/// Runs the real `cairn` program with `folder` as its working folder.
Outcome run_cairn(const TempDir& folder, const std::vector<std::string>& arguments, const ProgramLimits& limits = {});

/// Works like `run_cairn`, with the arguments separated by spaces.
Outcome run_line(const TempDir& folder, const std::string& line, const ProgramLimits& limits = {});

/// Works like `run_cairn` for a copy of the program.
Outcome run_program(const std::filesystem::path& program, const TempDir& folder,
                    const std::vector<std::string>& arguments, const ProgramLimits& limits = {});

}  // namespace cairn
