#include <fmt/format.h>

#include <algorithm>
#include <thread>

#include "harness.hpp"

namespace cairn::bench {

void threads() {
  print_heading("Lit frames of all maps and views, by thread count", {"Threads", "Mean, ms", "Speed-up", "Hash"});
  std::vector<int> counts;
  for (int count = 1; count <= std::max(2, static_cast<int>(std::thread::hardware_concurrency())); count *= 2)
    counts.push_back(count);

  std::vector<double> totals(counts.size());
  std::vector<std::string> hashes(counts.size());
  for (const char* map : kAceOfSpadesMaps) {
    const Snapshot world = must(open(ace_of_spades_map(map))).snapshot();
    Renderer renderer;
    for (const View& view : kViews) {
      std::vector<Frame> frames(counts.size());
      std::vector<std::function<void()>> jobs(counts.size());
      for (std::size_t i = 0; i < counts.size(); ++i) {
        jobs[i] = [&, i] {
          with_threads(counts[i], [&] { must(renderer.draw(world, {.camera = view.camera, .tier = 0}, frames[i])); });
        };
      }
      const auto times = median_times(kFrameRounds, jobs);
      for (std::size_t i = 0; i < counts.size(); ++i) {
        totals[i] += times[i];
        hashes[i] += hash_of(frames[i].image);
      }
    }
  }
  for (std::size_t i = 0; i < counts.size(); ++i) {
    print_row({std::to_string(counts[i]), fmt::format("{:.1f}", totals[i] / (kAceOfSpadesMaps.size() * kViews.size())),
               fmt::format("{:.2f}", totals[0] / totals[i]), hash_of(std::as_bytes(std::span(hashes[i])))});
  }
  print_at_least("Speed-up on two threads", totals[0] / totals[1], 1.8);
}

}  // namespace cairn::bench
