#include "harness.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>
#include <xxhash.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <glm/common.hpp>

namespace cairn::bench {

int run_benchmarks(std::span<const Benchmark> benchmarks, const std::vector<std::string_view>& names) {
  try {
    std::vector<std::string_view> known(benchmarks.size());
    std::ranges::transform(benchmarks, known.begin(), &Benchmark::name);
    for (const std::string_view name : names) {
      if (std::ranges::count(known, name) != 0) continue;
      throw std::runtime_error(fmt::format("there is no benchmark '{}', only {}", name, fmt::join(known, ", ")));
    }
    fmt::print("# Cairn on {}\n", Renderer::device());
    for (const Benchmark& benchmark : benchmarks) {
      if (names.empty() || std::ranges::count(names, benchmark.name) != 0) benchmark.run();
    }
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "cairn_bench: %s\n", error.what());
    return 2;
  }
}

bool is_buried(const View& view, const Snapshot& world) {
  return must(world.view().solid(glm::floor(view.camera.eye)));
}

double agreement(const DepthImage& a, const DepthImage& b) {
  double agreeing = 0;
  for (std::size_t i = 0; i < a.pixels.size(); ++i) {
    if (a.pixels[i] == b.pixels[i] || std::abs(a.pixels[i] - b.pixels[i]) <= 0.01f) ++agreeing;
  }
  return 100 * agreeing / static_cast<double>(a.pixels.size());
}

std::filesystem::path corpus_file(const std::filesystem::path& name) {
  const char* chosen = std::getenv("CAIRN_SHARED");  // NOLINT(concurrency-mt-unsafe): nothing sets the environment.
  return std::filesystem::path(chosen != nullptr ? chosen : CAIRN_SOURCE_DIR "/../shared") / "corpus/voxels" / name;
}

std::filesystem::path ace_of_spades_map(const std::string& name) { return corpus_file("aos-vxl/" + name + ".vxl"); }
std::filesystem::path voxlap_map() { return corpus_file("voxlap-vxl/untitled.vxl.gz"); }

double time_of(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

std::vector<double> median_times(int rounds, const std::vector<std::function<void()>>& jobs) {
  for (const auto& job : jobs) job();
  std::vector<std::vector<double>> times(jobs.size());
  for (int round = 0; round < rounds; ++round) {
    for (std::size_t job = 0; job < jobs.size(); ++job) times[job].push_back(time_of(jobs[job]));
  }
  std::vector<double> medians(jobs.size());
  std::ranges::transform(times, medians.begin(), median);
  return medians;
}

double geometric_mean(std::span<const double> values) {
  double logs = 0;
  for (const double value : values) logs += std::log(value);
  return std::exp(logs / static_cast<double>(values.size()));
}

std::string hash_of(std::span<const std::byte> bytes) {
  return fmt::format("{:08x}", XXH32(bytes.data(), bytes.size(), 0));
}

std::uint64_t peak_memory_of_cairn(const std::vector<std::string>& arguments) {
  // A child inherits its parent's peak memory, so run the program through GNU time, which is small.
  const auto report = std::filesystem::temp_directory_path() / fmt::format("cairn-bench-{}.txt", getpid());
  std::vector<std::string> words{"time", "--format=%M", "--output=" + report.string(), CAIRN_PROGRAM};
  words.insert(words.end(), arguments.begin(), arguments.end());
  std::vector<char*> argv(words.size() + 1);
  std::ranges::transform(words, argv.begin(), [](std::string& word) { return word.data(); });

  posix_spawn_file_actions_t quiet;
  posix_spawn_file_actions_init(&quiet);
  posix_spawn_file_actions_addopen(&quiet, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  pid_t child = 0;
  int status = posix_spawnp(&child, argv[0], &quiet, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&quiet);
  if (status == 0) waitpid(child, &status, 0);
  std::uint64_t kibibytes = 0;
  std::ifstream(report) >> kibibytes;
  std::filesystem::remove(report);
  if (status != 0) throw std::runtime_error(fmt::format("failed: {}", fmt::join(words, " ")));
  return kibibytes * 1024;
}

void print_row(const std::vector<std::string>& cells) {
  fmt::print("| {} |\n", fmt::join(cells, " | "));
  std::fflush(stdout);
}

void print_heading(const std::string& title, const std::vector<std::string>& columns) {
  fmt::print("\n## {}\n\n", title);
  print_row(columns);
  print_row(std::vector<std::string>(columns.size(), "---"));
}

void print_at_least(const std::string& what, double value, double target) {
  fmt::print("\n{}: {:.5g} (at least {}: {})\n", what, value, target, value >= target ? "met" : "MISSED");
}

void print_at_most(const std::string& what, double value, double target) {
  fmt::print("\n{}: {:.5g} (at most {}: {})\n", what, value, target, value <= target ? "met" : "MISSED");
}

}  // namespace cairn::bench
