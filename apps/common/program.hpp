#pragma once

#include <span>

#include "common/command.hpp"

namespace cairn::cli {

using MakeCommand = std::unique_ptr<Command> (*)();

/// Runs the command that a command line names, prints its report or its error, and returns the exit status.
int run_program(const std::vector<const char*>& words, std::span<const MakeCommand> makers);

}  // namespace cairn::cli
