#include <vector>

#include "platform/windows/win32.hpp"

namespace cairn::win32 {
namespace {

/// Quotes an argument as the C runtime parses it: backslashes count double only before a quote.
std::string quoted_argument(const std::string& argument) {
  std::string quoted = "\"";
  std::size_t backslashes = 0;
  for (const char letter : argument) {
    if (letter == '"') quoted.append(backslashes + 1, '\\');
    backslashes = letter == '\\' ? backslashes + 1 : 0;
    quoted += letter;
  }
  return quoted.append(backslashes, '\\') + '"';
}

Handle job_that_kills_on_close() {
  Handle job(::CreateJobObjectW(nullptr, nullptr));
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
  limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
  ::SetInformationJobObject(job.get(), JobObjectExtendedLimitInformation, &limits, sizeof limits);
  return job;
}

}  // namespace

Job start_job(const std::filesystem::path& program, std::span<const std::string> arguments,
              const std::array<HANDLE, 3>& streams, DWORD flags) {
  std::string line = quoted_argument(program.string());
  for (const std::string& argument : arguments) line += ' ' + quoted_argument(argument);
  std::wstring wide_line = std::filesystem::path(line).native();

  std::array<Handle, 3> copies;
  std::vector<HANDLE> inherited;
  for (std::size_t i = 0; i < streams.size(); ++i) {
    HANDLE self = ::GetCurrentProcess();
    HANDLE copy = nullptr;
    if (streams[i] == INVALID_HANDLE_VALUE ||
        ::DuplicateHandle(self, streams[i], self, &copy, 0, TRUE, DUPLICATE_SAME_ACCESS) == FALSE)
      continue;
    copies[i].reset(copy);
    inherited.push_back(copy);
  }

  SIZE_T bytes = 0;
  ::InitializeProcThreadAttributeList(nullptr, 1, 0, &bytes);
  std::vector<std::byte> attributes(bytes);
  STARTUPINFOEXW startup{.StartupInfo = {.cb = sizeof startup,
                                         .dwFlags = STARTF_USESTDHANDLES,
                                         .hStdInput = copies[0].get(),
                                         .hStdOutput = copies[1].get(),
                                         .hStdError = copies[2].get()},
                         .lpAttributeList = reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(attributes.data())};
  if (!succeeded(::InitializeProcThreadAttributeList(startup.lpAttributeList, 1, 0, &bytes))) return {};
  if (!inherited.empty()) {
    ::UpdateProcThreadAttribute(startup.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                                static_cast<void*>(inherited.data()), inherited.size() * sizeof(HANDLE), nullptr,
                                nullptr);
  }
  PROCESS_INFORMATION started{};
  const bool runs = succeeded(::CreateProcessW(
      program.c_str(), wide_line.data(), nullptr, nullptr, inherited.empty() ? FALSE : TRUE,
      flags | CREATE_SUSPENDED | EXTENDED_STARTUPINFO_PRESENT, nullptr, nullptr, &startup.StartupInfo, &started));
  ::DeleteProcThreadAttributeList(startup.lpAttributeList);
  if (!runs) return {};

  const Handle thread(started.hThread);
  Job job{job_that_kills_on_close(), Handle(started.hProcess)};
  ::AssignProcessToJobObject(job.job.get(), job.process.get());
  ::ResumeThread(thread.get());
  return job;
}

DWORD exit_status_of(HANDLE process) {
  DWORD status = 1;
  ::WaitForSingleObject(process, INFINITE);
  ::GetExitCodeProcess(process, &status);
  return status;
}

}  // namespace cairn::win32
