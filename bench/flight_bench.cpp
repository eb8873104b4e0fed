// The endless terrain: its first picture, and a straight flight through it.

#include <fmt/format.h>
#include <malloc.h>

#include <fstream>

#include "harness.hpp"
#include "terrain_file.hpp"

namespace cairn::bench {
namespace {

constexpr int kFlightVoxels = 100'000;
constexpr int kFlightLegs = 5;
constexpr std::uint64_t kFlightCap = 256 << 20;

double resident_mebibytes() {
  constexpr double kPagesInMebibyte = 256;
  double size = 0;
  double pages = 0;
  std::ifstream("/proc/self/statm") >> size >> pages;
  return pages / kPagesInMebibyte;
}

void fly(bool waits, int voxels_a_frame) {
  // The flight would otherwise reuse what earlier work has freed, and seem to need nothing.
  malloc_trim(0);
  const double idle = resident_mebibytes();
  const Snapshot world = must(endless_world(std::make_shared<Terrain>(Terrain::endless()), {.max_memory = kFlightCap}));
  Renderer renderer;
  Frame frame;
  RenderOptions options{.size = {640, 360}, .wait_for_data = waits};
  const auto draw = [&](int x) {
    options.camera = {.eye = {x, 640, 300}, .target = {x + 1000, 400, 300}};
    return time_of([&] { must(renderer.draw(world, options, frame)); });
  };
  do draw(0);
  while (!frame.complete);

  std::vector<double> medians;
  double peak = 0;
  for (int leg = 0, x = 0; leg < kFlightLegs; ++leg) {
    std::vector<double> times;
    for (; x < (leg + 1) * kFlightVoxels / kFlightLegs; x += voxels_a_frame) {
      times.push_back(draw(x));
      peak = std::max(peak, resident_mebibytes() - idle);
    }
    medians.push_back(median(times));
    std::ranges::sort(times);
    print_row({waits ? "Waits" : "Does not wait", fmt::format("{}", x), fmt::format("{:.1f}", medians.back()),
               fmt::format("{:.1f}", times[times.size() * 99 / 100]), fmt::format("{:.0f}", peak),
               waits ? hash_of(frame.image) : ""});
  }
  print_at_most("Peak memory, MiB", peak, kFlightCap >> 20);
  print_at_most("The last leg's frame against the first's", medians.back() / medians.front(), 1.5);
}

}  // namespace

void endless_horizon() {
  print_heading("A whole run of `cairn render` on the endless terrain, at 1920x1080 with --max-memory 512M",
                {"View", "Time, s", "Peak, MiB", "Picture's hash"});
  const TerrainFile file(0);
  peak_memory_of_cairn({"generate", file.world(), "--endless"});
  for (const bool stored : {true, false}) {
    std::vector<std::string> words{"render",       file.world(), "-o",        file.image(),
                                   "--max-memory", "512M",       "--backend", "cpu"};
    const auto point = [](Vec3d v) { return fmt::format("{},{},{}", v.x, v.y, v.z); };
    if (stored) words.insert(words.end(), {"--view", "stored"});
    if (!stored) words.insert(words.end(), {"--eye", point(kToHorizon.eye), "--target", point(kToHorizon.target)});
    double peak = 0;
    const double seconds = time_of([&] { peak = static_cast<double>(peak_memory_of_cairn(words)) / 0x1p20; }) / 1000;
    const auto picture = must(read_file(file.image(), kFlightCap));
    print_row({stored ? "The stored camera" : "To the horizon", fmt::format("{:.1f}", seconds),
               fmt::format("{:.0f}", peak), hash_of(std::as_bytes(std::span(picture)))});
    if (stored) continue;
    print_at_most("The horizon's first picture, s", seconds, 3);
    print_at_most("Its peak memory, MiB", peak, 512);
  }
}

void endless_flight() {
  for (const bool waits : {false, true}) {
    print_heading("A flight through the endless terrain at 640x360, under a cap of 256 MiB",
                  {"Frames", "Up to x", "Median frame, ms", "99th percentile", "Peak, MiB", "Picture's hash"});
    fly(waits, waits ? 200 : 40);
  }
}

}  // namespace cairn::bench
