#include "support/program.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <stdexcept>

namespace cairn {
namespace {

const char* program_under_test() {
  const char* chosen = std::getenv("CAIRN_PROGRAM");  // NOLINT(concurrency-mt-unsafe): no test sets it.
  return chosen != nullptr ? chosen : CAIRN_PROGRAM;
}

}  // namespace

nlohmann::json Outcome::json() const {
  if (status != 0) throw std::runtime_error("status " + std::to_string(status) + ": " + err);
  return nlohmann::json::parse(out);
}

testing::AssertionResult Outcome::refused(std::string_view words) const {
  const bool one_message = err.starts_with("cairn: ") && err.ends_with('\n') && std::ranges::count(err, '\n') == 1;
  if (status == 2 && out.empty() && one_message && err.find(words) != std::string::npos) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << "status " << status << ", output '" << out << "', message '" << err << "'";
}

Outcome run_cairn(const TempDir& folder, const std::vector<std::string>& arguments, ProgramLimits limits) {
  // The sanitizers reserve terabytes, so a test of memory takes the plain program.
  return run_program(limits.memory_bytes != 0 ? CAIRN_PROGRAM : program_under_test(), folder, arguments, limits);
}

Outcome run_program(const std::filesystem::path& program, const TempDir& folder,
                    const std::vector<std::string>& arguments, ProgramLimits limits) {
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
    dup2(::open(out.c_str(), O_WRONLY), STDOUT_FILENO);
    dup2(::open(err.c_str(), O_WRONLY), STDERR_FILENO);
    if (chdir(folder.path().c_str()) == 0) execv(argv[0], argv.data());
    _exit(127);
  }
  int status = 0;
  if (child < 0 || waitpid(child, &status, 0) != child) throw std::runtime_error("cannot run " + program.string());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), file_contents(out), file_contents(err)};
}

}  // namespace cairn
