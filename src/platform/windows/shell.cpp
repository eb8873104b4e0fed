#include "platform/shell.hpp"

#include <fcntl.h>
#include <io.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>

#include "platform/windows/win32.hpp"
// These need windows.h first.
#include <mmsystem.h>
#include <shlwapi.h>
#include <winternl.h>

// MinGW's start-up code would expand a block pattern such as *_stairs to the names of files.
extern "C" {
int _dowildcard = 0;  // NOLINT: the runtime chose the name.
}

namespace cairn {
namespace {

/// The console outlives this program, and gets its code page back.
UINT earlier_code_page = 0;

void restore_console() {
  if (earlier_code_page != 0) ::SetConsoleOutputCP(earlier_code_page);
}

BOOL WINAPI restore_console_on(DWORD /*event*/) {
  restore_console();
  return FALSE;
}

/// The manifest's `longPathAware` sets this bit only if an administrator has changed the registry. Setting it is not
/// documented, but Go's runtime does so in every program.
void allow_long_paths() {
  constexpr std::size_t kFlagsOffset = 3;
  constexpr BYTE kIsLongPathAwareProcess = 0x80;
  reinterpret_cast<BYTE*>(::NtCurrentTeb()->ProcessEnvironmentBlock)[kFlagsOffset] |= kIsLongPathAwareProcess;
}

}  // namespace

void win32::end_program(DWORD status) {
  restore_console();
  ::ExitProcess(status);
}

// The manifest has already made UTF-8 the encoding of arguments and paths.
void prepare_program() {
  allow_long_paths();
  ::timeBeginPeriod(1);  // A reader polls for the short gaps between a writer's steps, and the default tick is 16 ms.
  for (std::FILE* stream : {stdin, stdout, stderr}) {
    if (::_fileno(stream) >= 0) ::_setmode(::_fileno(stream), _O_BINARY);
  }
  if (!is_terminal(stdout) && !is_terminal(stderr)) return;
  earlier_code_page = ::GetConsoleOutputCP();
  ::SetConsoleOutputCP(CP_UTF8);
  ::SetConsoleCtrlHandler(restore_console_on, TRUE);
  std::atexit(restore_console);
}

// `_isatty` is also true of NUL.
bool is_terminal(std::FILE* stream) {
  DWORD mode = 0;
  return ::_fileno(stream) >= 0 &&
         ::GetConsoleMode(win32::as_handle(::_get_osfhandle(::_fileno(stream))), &mode) != FALSE;
}

int duplicate_standard_input() { return ::_dup(0); }

void print_error(const std::string& line) {
  if (::GetFileType(::GetStdHandle(STD_ERROR_HANDLE)) != FILE_TYPE_UNKNOWN) {
    std::fprintf(stderr, "%s\n", line.c_str());
  } else {
    ::MessageBoxA(nullptr, line.c_str(), "Cairn", MB_ICONERROR);
  }
}

// FindFirstFile's own patterns would also match the short 8.3 names.
std::vector<std::filesystem::path> expand_wildcards(const std::filesystem::path& argument) {
  const std::wstring pattern = argument.filename();
  if (pattern.find_first_of(L"*?") == std::wstring::npos) return {argument};
  std::vector<std::filesystem::path> matches;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(argument.has_parent_path() ? argument.parent_path() : ".", error);
       !error && entry != end(entry); entry.increment(error)) {
    const std::filesystem::path name = entry->path().filename();
    if (::PathMatchSpecExW(name.c_str(), pattern.c_str(), PMSF_NORMAL) == S_OK)
      matches.push_back(argument.parent_path() / name);
  }
  std::ranges::sort(matches);
  return matches.empty() ? std::vector{argument} : matches;
}

std::string shell_word(const std::filesystem::path& path) {
  std::string text = path.string();
  const auto is_plain = [](char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 ||
           std::string_view(R"(/\._-:)").find(letter) != std::string_view::npos;
  };
  if (std::ranges::all_of(text, is_plain)) return text;
  // Double quotes also serve cmd.exe, unless either shell would expand something. PowerShell counts curly quotes too.
  const std::wstring& wide = path.native();
  if (wide.find_first_of(L"\"$`%!“”„") == std::wstring::npos && !text.ends_with('\\')) return '"' + text + '"';
  std::wstring word = L"'";
  for (const wchar_t letter : wide)
    word.append(std::wstring_view(L"'‘’‚‛").find(letter) != std::wstring_view::npos ? 2 : 1, letter);
  return std::filesystem::path(word + L'\'').string();
}

}  // namespace cairn
