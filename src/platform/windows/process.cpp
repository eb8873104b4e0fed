#include "platform/process.hpp"

#include "platform/names.hpp"
#include "platform/windows/win32.hpp"
// This needs windows.h first.
#include <psapi.h>

namespace cairn {
namespace {

std::filesystem::path folder_from(const wchar_t* variable, const std::filesystem::path& otherwise) {
  const std::filesystem::path given = win32::environment_text(variable);
  return given.is_absolute() ? given : otherwise;
}

}  // namespace

std::filesystem::path program_folder() {
  constexpr DWORD kLongestPath = 32768;
  std::wstring path(kLongestPath, L'\0');
  path.resize(::GetModuleFileNameW(nullptr, path.data(), kLongestPath));
  return resolved(path).parent_path();
}

// Windows has no exec, so this program waits for the other, and passes on its status.
void replace_program(const std::filesystem::path& program, std::vector<const char*> arguments) {
  const win32::Job job = win32::start_job(
      std::filesystem::path(program) += ".exe", std::vector<std::string>(arguments.begin(), arguments.end()),
      {::GetStdHandle(STD_INPUT_HANDLE), ::GetStdHandle(STD_OUTPUT_HANDLE), ::GetStdHandle(STD_ERROR_HANDLE)}, 0);
  if (job.process != nullptr) win32::end_program(win32::exit_status_of(job.process.get()));
}

void pin_own_module() {
  HMODULE module = nullptr;
  ::GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                       reinterpret_cast<const wchar_t*>(&pin_own_module), &module);
}

// Windows' threads share one heap.
void limit_heaps(int /*count*/) {}

std::uint64_t resident_bytes() {
  PROCESS_MEMORY_COUNTERS counters{};
  ::GetProcessMemoryInfo(::GetCurrentProcess(), &counters, sizeof counters);
  return counters.WorkingSetSize;
}

std::string environment_value(const char* variable) {
  return std::filesystem::path(win32::environment_text(std::filesystem::path(variable))).string();
}

std::vector<std::filesystem::path> drive_roots() {
  std::vector<std::filesystem::path> roots;
  DWORD drives = ::GetLogicalDrives();
  for (char letter = 'A'; drives != 0; ++letter, drives >>= 1) {
    if ((drives & 1) != 0) roots.emplace_back(std::string(1, letter) + ":\\");
  }
  return roots;
}

// Worlds and caches are large, so they stay out of the folder that roams with the user.
UserFolders user_folders() {
  const std::filesystem::path home = folder_from(L"USERPROFILE", std::filesystem::current_path());
  const std::filesystem::path roaming = folder_from(L"APPDATA", home / "AppData" / "Roaming");
  const std::filesystem::path local = folder_from(L"LOCALAPPDATA", home / "AppData" / "Local");
  return {.home = home,
          .config = roaming,
          .data = local,
          .cache = local,
          .launchers = roaming,
          .minecraft = roaming / ".minecraft"};
}

}  // namespace cairn
