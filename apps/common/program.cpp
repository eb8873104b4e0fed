#include "common/program.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <new>
#include <system_error>

#include "cairn/threads.hpp"
#include "common/command_line.hpp"
#include "common/flag_names.hpp"
#include "platform/shell.hpp"

namespace cairn::cli {
namespace {

constexpr int kErrorStatus = 2;

/// Runs the request. The report's text is what to print on standard output.
Result<Report> answer(const Request& request) {
  if (request.command == nullptr) return Report{.text = request.text};
  Result<Report> report;
  try {
    with_threads(request.threads, [&] { report = request.command->run(); });
  } catch (const std::bad_alloc&) {
    return Error{ErrorCode::too_large, request.subject + ": there is not enough memory"};
  }
  if (!report && report.error().code == ErrorCode::already_exists) {
    std::string& message = report.error().message;
    message += message.ends_with("already exists") ? "; use --force to replace it"
                                                   : "; use --force to keep it and write under another name";
  }
  if (report && request.json) report->text = report->json.text() + '\n';
  return report;
}

/// Returns the exit status.
Result<int> print(const Report& report) {
  const std::string& text = report.text;
  if (std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0) {
    return report.negative ? 1 : 0;
  }
  return Error{ErrorCode::io, "standard output: " + std::generic_category().message(errno)};
}

int complain(const std::string& message) {
  print_error("cairn: " + message);
  return kErrorStatus;
}

}  // namespace

int run_program(const std::vector<const char*>& words, std::span<const MakeCommand> makers) {
  prepare_program();
  try {
    std::vector<std::unique_ptr<Command>> commands(makers.size());
    std::ranges::transform(makers, commands.begin(), [](MakeCommand make) { return make(); });
    for (const auto& command : commands) command->words = words;
    const auto done =
        parse_command_line(static_cast<int>(words.size()), words.data(), commands).and_then(answer).and_then(print);
    return done ? *done : complain(with_flag_names(done.error().message));
  } catch (const std::exception& error) {
    return complain(error.what());
  }
}

}  // namespace cairn::cli
