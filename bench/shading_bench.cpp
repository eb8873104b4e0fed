#include <fmt/format.h>

#include <algorithm>

#include "harness.hpp"

namespace cairn::bench {
namespace {

RenderOptions lit_frame_of(const View& view) { return {.camera = view.camera, .tier = 0}; }

}  // namespace

void shading() {
  print_heading("A lit frame beside its visibility, on one thread",
                {"Map", "View", "Visibility, ms", "Lit, ms", "Ratio", "Hash"});
  std::vector<double> ratios;
  with_threads(1, [&] {
    for (const char* map : kAceOfSpadesMaps) {
      const Snapshot world = must(open(ace_of_spades_map(map))).snapshot();
      Renderer renderer;
      for (const View& view : kViews) {
        if (is_buried(view, world)) continue;
        Frame depth;
        Frame lit;
        const auto times = median_times(kFrameRounds, {[&] { must(renderer.draw(world, visibility_of(view), depth)); },
                                                       [&] { must(renderer.draw(world, lit_frame_of(view), lit)); }});
        ratios.push_back(times[1] / times[0]);
        print_row({map, view.name, fmt::format("{:.1f}", times[0]), fmt::format("{:.1f}", times[1]),
                   fmt::format("{:.2f}", ratios.back()), hash_of(lit.image)});
      }
    }
  });
  print_at_most("Greatest ratio", std::ranges::max(ratios), 4);
}

}  // namespace cairn::bench
