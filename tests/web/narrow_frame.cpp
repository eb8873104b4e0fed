// The native baseline for the browser: prints the milliseconds of a warm frame, on one thread and with 128-bit vectors.
//   cairn_narrow_frame FILE EYE_X EYE_Y EYE_Z TARGET_X TARGET_Y TARGET_Z

#include <hwy/targets.h>

#include <algorithm>
#include <chrono>
#include <cstdio>

#include "cairn/io.hpp"
#include "cairn/render.hpp"
#include "cairn/threads.hpp"
#include "support/results.hpp"

namespace cairn {
namespace {

double quickest_frame(const std::vector<std::string>& words) {
  const auto point = [&](std::size_t at) {
    return Vec3d(std::stod(words.at(at)), std::stod(words.at(at + 1)), std::stod(words.at(at + 2)));
  };
  const Snapshot world = must(open(words.at(0))).snapshot();
  const RenderOptions options{.camera = Camera{.eye = point(1), .target = point(4)}, .depth = true};
  Renderer renderer;
  Frame frame;
  std::chrono::duration<double, std::milli> least = std::chrono::hours(1);
  with_threads(1, [&] {
    if (!Renderer::device().ends_with("SSE4")) throw std::runtime_error("it would draw with " + Renderer::device());
    for (int round = 0; round < 3; ++round) {
      const auto start = std::chrono::steady_clock::now();
      must(renderer.draw(world, options, frame));
      least = std::min<decltype(least)>(least, std::chrono::steady_clock::now() - start);
    }
  });
  return least.count();
}

}  // namespace
}  // namespace cairn

int main(int argc, char** argv) try {
  hwy::DisableTargets(HWY_AVX2 | HWY_AVX3 | HWY_AVX3_DL);
  std::printf("%f\n", cairn::quickest_frame({argv + 1, argv + argc}));
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
