#include "support/program.hpp"

#include <algorithm>
#include <cstdlib>
#include <iterator>
#include <sstream>
#include <stdexcept>

namespace cairn {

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

const char* program_under_test() {
  const char* chosen = std::getenv("CAIRN_PROGRAM");  // NOLINT(concurrency-mt-unsafe): no test sets it.
  return chosen != nullptr ? chosen : CAIRN_PROGRAM;
}

Outcome run_cairn(const TempDir& folder, const std::vector<std::string>& arguments, const ProgramLimits& limits) {
  // The sanitizers and Wine reserve far more than they use, so a test of memory takes the plain program.
  return run_program(limits.memory_bytes != 0 ? CAIRN_PROGRAM : program_under_test(), folder, arguments, limits);
}

Outcome run_line(const TempDir& folder, const std::string& line, const ProgramLimits& limits) {
  std::istringstream words(line);
  return run_cairn(folder, {std::istream_iterator<std::string>(words), {}}, limits);
}

}  // namespace cairn
