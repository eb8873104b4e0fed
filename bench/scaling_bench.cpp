#include <fmt/format.h>

#include <future>

#include "base/file.hpp"
#include "base/parallel.hpp"
#include "harness.hpp"
#include "tiled_save.hpp"

namespace cairn::bench {
namespace {

using Words = std::vector<std::string>;

struct WritingRun {
  double seconds = 0;
  double mebibytes = 0;
  std::string hash;
};

/// Times a whole run of a command that writes `output`, which is its last word.
WritingRun run_writing(Words words, int threads) {
  const fs::path output = words.back();
  fs::remove(output);
  words.insert(words.end(), {"--threads", std::to_string(threads)});
  WritingRun run;
  run.seconds = time_of([&] { run.mebibytes = static_cast<double>(peak_memory_of_cairn(words)) / (1 << 20); }) / 1000;
  const Buffer file = must(read_file(output, 1 << 30));
  run.hash = hash_of(std::as_bytes(std::span(file)));
  return run;
}

/// Returns how much more work the machine does with a copy of a job on each thread than with one copy. The copies share
/// no data, so threads that share a core, a cache or a power budget set this limit.
double speed_up_of_copies(const fs::path& folder, int threads) {
  const auto run_copies = [&](int count) {
    std::vector<std::future<void>> copies;
    copies.reserve(count);
    for (int i = 0; i < count; ++i) {
      copies.push_back(std::async(std::launch::async, [&, i] {
        const Terrain terrain = must(Terrain::create({.size = 1024}));
        const fs::path path = folder / fmt::format("copy-{}.cairn", i);
        with_threads(1, [&] { must(create_world(path, terrain, {.overwrite = true})); });
      }));
    }
    for (std::future<void>& copy : copies) copy.get();
  };
  return threads * time_of([&] { run_copies(1); }) / time_of([&] { run_copies(threads); });
}

}  // namespace

void scaling() {
  const int threads = thread_count();
  const TiledSave save(shared_path("corpus/minecraft/anvil-1.21.1/r.0.0.mca"), 36);
  const fs::path folder = save.world().parent_path();
  print_heading(fmt::format("Whole runs of commands that write a world, on one thread and on {}", threads),
                {"Job", "One thread, s", "All, s", "Speed-up", "Peak on all, MiB", "File's hash"});
  double least = threads;
  const auto measure = [&](const char* name, const Words& words) {
    const WritingRun one = run_writing(words, 1);
    std::array<WritingRun, 3> all;
    for (WritingRun& run : all) {
      run = run_writing(words, threads);
      if (run.hash != one.hash) throw std::runtime_error("the file depends on the count of threads");
    }
    std::ranges::sort(all, {}, &WritingRun::seconds);
    const WritingRun& middle = all[all.size() / 2];
    print_row({name, fmt::format("{:.1f}", one.seconds), fmt::format("{:.2f}", middle.seconds),
               fmt::format("{:.1f}", one.seconds / middle.seconds), fmt::format("{:.0f}", middle.mebibytes), one.hash});
    least = std::min(least, one.seconds / middle.seconds);
    return one.seconds;
  };
  measure("Generating 4,096² columns", {"generate", "--size", "4096", folder / "land.cairn"});
  measure("That .cairn to another", {"convert", folder / "land.cairn", folder / "copy.cairn"});
  const double importing = measure("Importing 36,864 chunks of 1.21.1", {"convert", save.save(), save.world()});
  print_at_least("The least speed-up", least, 0.75 * threads);
  print_at_least("That of independent copies of a job", speed_up_of_copies(folder, threads), 0.75 * threads);
  print_at_most("The import, which outgrows its cache, against inflating alone",
                1000 * importing / median_times(1, {[&] { save.inflate_all(); }})[0], 6);
}

}  // namespace cairn::bench
