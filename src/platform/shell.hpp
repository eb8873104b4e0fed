#pragma once

// What a program exchanges with the shell that started it: arguments and the standard streams.

#include <cstdio>
#include <filesystem>
#include <string>
#include <vector>

namespace cairn {

/// Call it first in `main`. Afterwards the standard streams carry bytes unchanged, a console shows them as UTF-8, and
/// paths may be long.
void prepare_program();

bool is_terminal(std::FILE* stream);

/// A new C file descriptor for standard input, for a library that will close it.
int duplicate_standard_input();

/// Prints a line on standard error. A Windows program that has none, as after a double click, shows it in a dialog.
void print_error(const std::string& line);

/// Returns the paths that fit the `*` and `?` in an argument's last name, in order, or else the argument itself. Only
/// Windows' shells leave that to the program.
std::vector<std::filesystem::path> expand_wildcards(const std::filesystem::path& argument);

/// Quotes a path, or any text, as one word of a command: for a POSIX shell, or on Windows for PowerShell.
std::string shell_word(const std::filesystem::path& path);

}  // namespace cairn
