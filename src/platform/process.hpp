#pragma once

// The running program, and its user's environment.

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace cairn {

/// The folder that holds the program's file, with links followed.
std::filesystem::path program_folder();

/// Runs another program in place of this one. `program` has no extension. It returns only on a failure, and `errno`
/// then says why.
void replace_program(const std::filesystem::path& program, std::vector<const char*> arguments);

/// Keeps the shared library that Cairn is linked into, and those that it needs, in memory until the program ends.
void pin_own_module();

/// Returns the program's resident set size.
std::uint64_t resident_bytes();

/// Has the program's threads share this many heaps, where the allocator would give each its own. Memory that is freed
/// to one heap cannot serve another. Call it before there are other threads.
void limit_heaps(int count);

/// Where this user's programs keep their files: the XDG base directories, or Windows' folders under `AppData`.
struct UserFolders {
  std::filesystem::path home;
  std::filesystem::path config;
  std::filesystem::path data;
  std::filesystem::path cache;
  std::filesystem::path launchers;  ///< Holds the folders of Minecraft's launchers.
  std::filesystem::path minecraft;  ///< The game's own folder, which holds `saves`.
};

/// Returns a variable of the environment, or an empty string. Call it before there are other threads.
std::string environment_value(const char* variable);

/// Returns the roots of the lettered drives, which only Windows has.
std::vector<std::filesystem::path> drive_roots();

/// It reads the environment, so call it before there are other threads.
UserFolders user_folders();

}  // namespace cairn
