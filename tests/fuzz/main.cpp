// The entry points of libFuzzer. scripts/fuzz runs this as `cairn_fuzzer --target=NAME [FLAG...] CORPUS`.

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "cairn/threads.hpp"
#include "fuzz/targets.hpp"

namespace {

const cairn::fuzz::Target* chosen = nullptr;

}  // namespace

/// If there is no such target, it lists the targets. A folder that is the last argument gets the target's seeds.
extern "C" int LLVMFuzzerInitialize(const int* count, char*** words) {  // NOLINT(readability-identifier-naming)
  const std::vector<std::string> arguments(*words, *words + *count);
  for (const auto& target : cairn::fuzz::targets()) {
    if (std::ranges::count(arguments, fmt::format("--target={}", target.name)) > 0) chosen = &target;
  }
  if (chosen == nullptr) {
    for (const auto& target : cairn::fuzz::targets()) fmt::print("{}\n", target.name);
    std::fflush(stdout);
    _exit(arguments.size() == 1 ? 0 : 2);
  }
  if (!std::filesystem::is_directory(arguments.back())) return 0;
  for (int number = 0; const std::string& seed : chosen->seeds())
    std::ofstream(fmt::format("{}/seed-{}", arguments.back(), number++), std::ios::binary) << seed;
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {  // NOLINT(readability-identifier-naming)
  cairn::with_threads(1, [&] { std::ignore = chosen->run({data, size}); });
  return 0;
}
