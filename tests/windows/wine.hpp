#pragma once

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "platform/process.hpp"
#include "support/program.hpp"

namespace cairn {

/// Runs both the native `cairn` and the Windows one, from the unpacked zip that CAIRN_WINDOWS names.
class UnderWine : public testing::Test {
 protected:
  static std::filesystem::path unpacked() { return environment_value("CAIRN_WINDOWS"); }

  /// Returns the words for `env` that run cairn.exe.
  static std::vector<std::string> wine_words(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), {"wine", unpacked() / "cairn.exe"});
    return arguments;
  }

  Outcome windows(const std::vector<std::string>& arguments, const ProgramLimits& limits = {}) const {
    return run_program("/usr/bin/env", folder, wine_words(arguments), limits);
  }

  /// Each takes arguments with spaces between them, and returns the JSON of a run that must succeed.
  nlohmann::json on_windows(const std::string& line) const { return shell("windows " + line + " --json").json(); }
  nlohmann::json on_linux(const std::string& line) const {
    return shell("'" CAIRN_PROGRAM "' " + line + " --json").json();
  }

  /// Runs a script, in which `windows` stands for cairn.exe.
  Outcome shell(const std::string& script) const {
    return run_program("/bin/sh", folder, {"-c", R"(windows() { wine "$CAIRN_WINDOWS/cairn.exe" "$@"; }; )" + script});
  }

  TempDir folder;
};

}  // namespace cairn
