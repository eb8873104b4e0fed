#include <fmt/format.h>
#include <unistd.h>

#include <ctime>

#include "harness.hpp"

namespace cairn::bench {
namespace {

/// Returns the processor time of `work` on one thread, in seconds, including system time.
double processor_seconds(const std::function<void()>& work) {
  const std::clock_t start = std::clock();
  with_threads(1, work);
  return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

}  // namespace

void measure_shards(const std::string& title, const ShardedJob& job) {
  const auto folder = std::filesystem::temp_directory_path() / fmt::format("cairn-bench-{}-shards", getpid());
  print_heading(title + ", in seconds of processor time on one thread",
                {"Shards", "Unsharded", "All shards", "Slowest shard", "Merge", "Its share", "Mended chunks",
                 "Speed-up on that many machines"});
  std::filesystem::create_directory(folder);
  const double whole = processor_seconds([&] { job(folder / "whole.cairn", std::nullopt); });
  for (const int count : {4, 64}) {
    std::vector<std::filesystem::path> parts;
    double all = 0;
    double slowest = 0;
    for (int index = 0; index < count; ++index) {
      parts.push_back(folder / fmt::format("{}-of-{}.cairn", index, count));
      const double seconds = processor_seconds([&] { job(parts.back(), Shard{index, count}); });
      all += seconds;
      slowest = std::max(slowest, seconds);
    }
    const auto path = folder / "merged.cairn";
    Merged merged;
    const double merging = processor_seconds([&] { merged = must(merge(path, parts, {.overwrite = true})); });
    const Snapshot expected = must(open(folder / "whole.cairn")).snapshot();
    const Snapshot found = must(open(path)).snapshot();
    for (int tier = 0; tier < expected.view().tier_count(); ++tier) {
      if (must(found.statistics(tier)).exposed_faces != must(expected.statistics(tier)).exposed_faces)
        throw std::runtime_error("the merged world is not the unsharded one");
    }
    const auto seconds = [](double value) { return fmt::format("{:.2f}", value); };
    print_row({std::to_string(count), seconds(whole), seconds(all), seconds(slowest), seconds(merging),
               fmt::format("{:.1f}%", 100 * merging / (all + merging)), std::to_string(merged.mended_chunks),
               fmt::format("{:.1f}", whole / (slowest + merging))});
  }
  std::filesystem::remove_all(folder);
}

void terrain_shards() {
  const Terrain terrain = must(Terrain::create({.size = 8192}));
  measure_shards("Generating 8,192 columns a side", [&](const std::filesystem::path& path, std::optional<Shard> shard) {
    must(create_world(path, terrain, {.shard = shard}));
  });
}

}  // namespace cairn::bench
