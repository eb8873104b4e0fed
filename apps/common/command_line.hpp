#pragma once

#include <span>

#include "common/command.hpp"

namespace cairn::cli {

/// The parsed command line.
struct Request {
  Command* command = nullptr;  ///< Its options are filled in. It is null when there is only `text` to print.
  std::string text;            ///< Help, or the version.
  std::string subject;         ///< The first positional argument, for a message that has no file of its own.
  bool json = false;
  int threads = 0;
};

Result<Request> parse_command_line(int argc, const char* const* argv,
                                   std::span<const std::unique_ptr<Command>> commands);

}  // namespace cairn::cli
