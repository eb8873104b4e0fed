#include "platform/process.hpp"

#include <dlfcn.h>
#include <unistd.h>

#include <cstdlib>

namespace cairn {
namespace {

std::filesystem::path folder_from(const char* variable, const std::filesystem::path& otherwise) {
  const std::filesystem::path given = environment_value(variable);
  return given.is_absolute() ? given : otherwise;
}

}  // namespace

void replace_program(const std::filesystem::path& program, std::vector<const char*> arguments) {
  arguments.insert(arguments.begin(), program.c_str());
  arguments.push_back(nullptr);
  ::execv(program.c_str(), const_cast<char* const*>(arguments.data()));
}

void pin_own_module() {
  Dl_info module{};
  if (::dladdr(reinterpret_cast<const void*>(&pin_own_module), &module) == 0) return;
  // This fails for the main program, which is never unloaded. The host must not find that error later.
  // NOLINTNEXTLINE(concurrency-mt-unsafe): glibc keeps the error for each thread.
  if (::dlopen(module.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE) == nullptr) ::dlerror();
}

std::string environment_value(const char* variable) {
  const char* given = std::getenv(variable);  // NOLINT(concurrency-mt-unsafe): read before there are other threads.
  return given != nullptr ? given : "";
}

std::vector<std::filesystem::path> drive_roots() { return {}; }

UserFolders user_folders() {
  const std::filesystem::path home = folder_from("HOME", std::filesystem::current_path());
  const std::filesystem::path data = folder_from("XDG_DATA_HOME", home / ".local/share");
  return {.home = home,
          .config = folder_from("XDG_CONFIG_HOME", home / ".config"),
          .data = data,
          .cache = folder_from("XDG_CACHE_HOME", home / ".cache"),
          .launchers = data,
          .minecraft = home / ".minecraft"};
}

}  // namespace cairn
