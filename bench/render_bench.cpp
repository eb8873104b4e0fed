#include <fmt/format.h>
#include <hwy/targets.h>

#include <algorithm>
#include <glm/common.hpp>

#include "embree_peer.hpp"
#include "harness.hpp"

namespace cairn::bench {
namespace {

RenderOptions visibility_of(const View& view) {
  return {.camera = view.camera, .color = false, .depth = true, .tier = 0};
}
RenderOptions lit_frame_of(const View& view) { return {.camera = view.camera, .tier = 0}; }

bool is_buried(const View& view, const Snapshot& world) {
  return must(world.view().solid(glm::floor(view.camera.eye)));
}

void visibility_table(bool avx2) {
  print_heading(fmt::format("Visibility at 1920x1080, tier 0, {}", Renderer::device()),
                {"Map", "View", "Embree, Mray/s", "Cairn, Mray/s", "Ratio", "Same depth, %", "Hash"});
  std::vector<double> ratios;
  double least_agreement = 100;
  for (const char* map : kAceOfSpadesMaps) {
    const Snapshot world = must(open(ace_of_spades_map(map))).snapshot();
    EmbreePeer peer(world, avx2);
    peer.build();
    Renderer renderer;
    for (const View& view : kViews) {
      const RenderOptions options = visibility_of(view);
      DepthImage theirs;
      Frame ours;
      const auto times = median_times(kFrameRounds, {[&] { peer.cast(view.camera, options.size, theirs); },
                                                     [&] { must(renderer.draw(world, options, ours)); }});
      const auto rate = [&](double ms) {
        return fmt::format("{:.0f}", static_cast<double>(theirs.pixels.size()) / ms / 1000);
      };
      // From inside a voxel, Cairn shows that voxel and Embree the way out of it, so there is nothing to compare.
      if (is_buried(view, world)) {
        print_row({map, view.name, "the eye is inside a voxel", "", "", "", hash_of(ours.depth)});
        continue;
      }
      const double same = agreement(theirs, ours.depth);
      least_agreement = std::min(least_agreement, same);
      ratios.push_back(times[0] / times[1]);
      print_row({map, view.name, rate(times[0]), rate(times[1]), fmt::format("{:.2f}", ratios.back()),
                 fmt::format("{:.4f}", same), hash_of(ours.depth)});
    }
  }
  print_at_least("Geometric mean of the ratios", geometric_mean(ratios), 1.5);
  print_at_most("Greatest share of pixels off Embree's depth, %", 100 - least_agreement, 0.01);
}

}  // namespace

void visibility() {
  with_threads(1, [] { visibility_table(false); });
}

void visibility_avx2() {
  hwy::DisableTargets(HWY_AVX3 | HWY_AVX3_DL);
  with_threads(1, [] { visibility_table(true); });
  hwy::DisableTargets(0);
}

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
