#pragma once

// What the files of this folder share.

#define NOMINMAX
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <array>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>

namespace cairn::win32 {

/// With all three, a file behaves as it does under POSIX.
inline constexpr DWORD kShareAll = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;

// Two bytes that no file has, and no caller of `LockFile` names. Java locks a whole file as the bytes before the last.
inline constexpr std::int64_t kWholeFileLockByte = INT64_MAX - 1;
inline constexpr std::int64_t kProbeLockByte = INT64_MAX;

struct HandleCloser {
  void operator()(HANDLE handle) const { ::CloseHandle(handle); }
};
using Handle = std::unique_ptr<void, HandleCloser>;

// NOLINTNEXTLINE(performance-no-int-to-ptr): a handle is a number.
inline HANDLE as_handle(std::intptr_t number) { return reinterpret_cast<HANDLE>(number); }
inline std::intptr_t as_number(HANDLE handle) { return reinterpret_cast<std::intptr_t>(handle); }

/// Returns the nearest `errno` for a Windows error code.
int errno_of(DWORD code);

/// Returns whether a call succeeded. If it did not, this sets `errno` from its error.
bool checked(bool has_succeeded);
inline bool succeeded(BOOL result) { return checked(result != FALSE); }

/// Opens an existing file or folder, and shares it in every way. Returns null on a failure.
Handle open_existing(const std::filesystem::path& path, DWORD access, DWORD flags = 0);

OVERLAPPED at_offset(std::uint64_t offset);

/// Never waits. If another lock is in the way, `errno` is EAGAIN.
bool lock_range(HANDLE file, bool exclusive, std::int64_t first, std::int64_t count);
bool unlock_range(HANDLE file, std::int64_t first, std::int64_t count);

/// The volume's serial number, and the file's 128-bit id on it.
using FileIdentity = std::array<std::uint64_t, 3>;
std::optional<FileIdentity> identity_of(HANDLE file);

/// Returns a variable of the environment, or an empty string.
std::wstring environment_text(const std::wstring& variable);

/// A program that this one has started. Closing the job, also by a kill, ends it and all that it has started.
struct Job {
  Handle job;
  Handle process;
};

/// Starts a program with no shell. It inherits only `streams`: standard input, output and error, of which any may be
/// null. After a failure the job is empty, and `errno` says why.
Job start_job(const std::filesystem::path& program, std::span<const std::string> arguments,
              const std::array<HANDLE, 3>& streams, DWORD flags);

/// Waits for a process to end, and returns its exit status.
DWORD exit_status_of(HANDLE process);

/// Ends this program at once, and leaves the console as it found it.
[[noreturn]] void end_program(DWORD status);

}  // namespace cairn::win32
