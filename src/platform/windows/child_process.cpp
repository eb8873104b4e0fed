#include "platform/child_process.hpp"

#include <cerrno>
#include <ranges>
#include <utility>

#include "platform/windows/win32.hpp"

namespace cairn {
namespace {

/// Windows' own search starts in the current folder, which may hold anybody's files.
std::filesystem::path find_on_path(const std::string& name) {
  std::wstring folders = win32::environment_text(L"PATH");
  std::erase(folders, L'"');
  for (const auto part : std::views::split(folders, L';')) {
    const std::filesystem::path program = std::filesystem::path(part.begin(), part.end()) / (name + ".exe");
    if (std::error_code error; program.is_absolute() && is_regular_file(program, error)) return program;
  }
  return {};
}

win32::Job* job_of(std::intptr_t id) { return static_cast<win32::Job*>(win32::as_handle(id)); }

}  // namespace

ChildProcess::~ChildProcess() {
  if (id_ != 0) ::TerminateJobObject(job_of(id_)->job.get(), 1);
  finish();
}

bool ChildProcess::start(std::vector<std::string> words, const std::filesystem::path& log) {
  const std::filesystem::path program = find_on_path(words.front());
  errno = ENOENT;
  if (program.empty()) return false;

  HANDLE opened = ::CreateFileW(log.c_str(), GENERIC_WRITE, win32::kShareAll, nullptr, CREATE_ALWAYS, 0, nullptr);
  if (opened == INVALID_HANDLE_VALUE) return win32::checked(false);
  const win32::Handle printed(opened);
  constexpr DWORD kPipeBytes = 1 << 20;
  std::array<HANDLE, 2> ends{};
  if (!win32::succeeded(::CreatePipe(ends.data(), &ends[1], nullptr, kPipeBytes))) return false;
  const win32::Handle read_end(ends[0]);
  win32::Handle write_end(ends[1]);
  win32::Job job =
      win32::start_job(program, std::span(words).subspan(1), {read_end.get(), printed.get(), printed.get()},
                       CREATE_NO_WINDOW | CREATE_NEW_PROCESS_GROUP);
  if (job.process == nullptr) return false;
  id_ = win32::as_number(new win32::Job(std::move(job)));
  input_ = win32::as_number(write_end.release());
  return true;
}

bool ChildProcess::write(std::span<const std::uint8_t> bytes) const {
  constexpr std::size_t kMostBytes = 1 << 24;
  for (DWORD sent = 0; !bytes.empty(); bytes = bytes.subspan(sent)) {
    const auto count = static_cast<DWORD>(std::min(bytes.size(), kMostBytes));
    if (!win32::succeeded(::WriteFile(win32::as_handle(input_), bytes.data(), count, &sent, nullptr))) return false;
  }
  return true;
}

bool ChildProcess::finish() {
  if (input_ != -1) ::CloseHandle(win32::as_handle(std::exchange(input_, -1)));
  const std::unique_ptr<win32::Job> job(job_of(std::exchange(id_, 0)));
  return job != nullptr && win32::exit_status_of(job->process.get()) == 0;
}

}  // namespace cairn
