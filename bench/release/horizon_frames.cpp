// Times warm lit frames to the horizon of 16,384 x 16,384 columns. It uses only what the last release had, so that
// `scripts/bench release` can build it against both. Its argument is the world's path, which it makes if need be.

#include <algorithm>
#include <bit>
#include <cairn/cairn.hpp>
#include <chrono>
#include <cstdlib>
#include <iostream>

namespace {

template <typename Outcome>
void check(const Outcome& outcome) {
  if (outcome) return;
  std::cerr << outcome.error().message << '\n';
  std::quick_exit(1);
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  const std::filesystem::path path = argv[1];
  if (!exists(path)) {
    const auto terrain = cairn::Terrain::create({.size = 16'384});
    check(terrain);
    check(cairn::create_world(path, *terrain, {.max_memory = std::uint64_t{4} << 30}));
  }
  const auto world = cairn::open(path, {.max_memory = std::uint64_t{512} << 20});
  check(world);
  const cairn::Snapshot snapshot = world->snapshot();
  const cairn::RenderOptions options{.camera = cairn::Camera{.eye = {0, 640, 0}, .target = {1000, 400, 1000}}};
  cairn::Renderer renderer;
  cairn::Frame frame;
  std::vector<double> times(16);
  cairn::with_threads(2, [&] {
    for (double& time : times) {
      const auto start = std::chrono::steady_clock::now();
      check(renderer.draw(snapshot, options, frame));
      time = std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
    }
  });
  std::uint64_t hash = 0;
  for (const cairn::Pixel pixel : frame.image.pixels)
    hash = (hash ^ std::bit_cast<std::uint32_t>(pixel)) * 0x9E3779B97F4A7C15 + 1;
  std::ranges::sort(times);
  std::cout << times[times.size() / 2] << ' ' << std::hex << (hash >> 32) << '\n';
}
