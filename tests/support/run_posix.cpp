#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <stdexcept>

#include "support/program.hpp"

namespace cairn {
namespace {

/// No program that a test starts may find a game that the developer has installed.
// NOLINTNEXTLINE(concurrency-mt-unsafe): there are no other threads before main.
[[maybe_unused]] const int game_is_hidden = setenv("CAIRN_MINECRAFT", "none", 1);

void signal_when_told(pid_t child, const std::function<int()>& ask) {
  siginfo_t ended{};
  while (waitid(P_PID, child, &ended, WEXITED | WNOHANG | WNOWAIT) == 0 && ended.si_pid == 0) {
    if (const int signal = ask(); signal != 0) {
      kill(child, signal);
      return;
    }
    usleep(100);
  }
}

}  // namespace

std::function<int()> kill_after(std::chrono::steady_clock::duration delay) {
  return
      [due = std::chrono::steady_clock::now() + delay] { return std::chrono::steady_clock::now() < due ? 0 : SIGKILL; };
}

Outcome run_program(const std::filesystem::path& program, const TempDir& folder,
                    const std::vector<std::string>& arguments, const ProgramLimits& limits) {
  const TempDir streams;
  const std::string out = streams.write("out", "");
  const std::string err = streams.write("err", "");
  std::vector<std::string> words{program};
  words.insert(words.end(), arguments.begin(), arguments.end());
  std::vector<char*> argv(words.size() + 1);
  std::ranges::transform(words, argv.begin(), [](std::string& word) { return word.data(); });

  const pid_t child = fork();
  if (child == 0) {
    // The parent may have threads, so only system calls are safe here.
    const auto limit = [](auto resource, rlim_t most) {
      const rlimit both{most, most};
      setrlimit(resource, &both);
    };
    limit(RLIMIT_CORE, 0);
    if (limits.memory_bytes != 0) limit(RLIMIT_DATA, limits.memory_bytes);
    if (limits.file_bytes != 0) limit(RLIMIT_FSIZE, limits.file_bytes);
    if (limits.disk_bytes != 0) {
      limit(RLIMIT_FSIZE, limits.disk_bytes);
      std::signal(SIGXFSZ, SIG_IGN);
    }
    if (limits.open_files != 0) limit(RLIMIT_NOFILE, limits.open_files);
    std::signal(SIGINT, SIG_DFL);  // A shell ignores it for its jobs in the background.
    dup2(::open(out.c_str(), O_WRONLY), STDOUT_FILENO);
    dup2(::open(err.c_str(), O_WRONLY), STDERR_FILENO);
    if (chdir(folder.path().c_str()) == 0) execv(argv[0], argv.data());
    _exit(127);
  }
  if (child > 0 && limits.signal) signal_when_told(child, limits.signal);
  int status = 0;
  rusage usage{};
  if (child < 0 || wait4(child, &status, 0, &usage) != child)
    throw std::runtime_error("cannot run " + program.string());
  std::string messages = file_contents(err);
  // Wine sometimes adds this when a program ends just as one of its threads starts.
  messages.resize(std::min(messages.size(), messages.find("wine client error:")));
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), file_contents(out), messages,
          std::uint64_t{1024} * usage.ru_maxrss};
}

}  // namespace cairn
