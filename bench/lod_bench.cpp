#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <random>

#include "harness.hpp"
#include "scene/extraction.hpp"
#include "tree_scene.hpp"
#include "view/ray_generator.hpp"

namespace cairn::bench {
namespace {

/// The differences between two images' channels, in sRGB steps.
struct ImageError {
  ImageError(const Image& a, const Image& b) {
    const auto values = static_cast<double>(3 * a.pixels.size());
    const auto channels = [](Pixel pixel) { return Vec3d(pixel.r, pixel.g, pixel.b); };
    for (std::size_t i = 0; i < a.pixels.size(); ++i) {
      const Vec3d apart = glm::abs(channels(a.pixels[i]) - channels(b.pixels[i]));
      mean += (apart.x + apart.y + apart.z) / values;
      rms += glm::dot(apart, apart) / values;
    }
    rms = std::sqrt(rms);
  }

  double mean = 0;
  double rms = 0;
};

}  // namespace

void far_views() {
  print_heading("The Voxlap map from far away: lit frames on one thread, against 64 samples of full detail",
                {"Picture", "Distance", "Detail", "Time, ms", "Speed-up", "Mean error", "RMS error", "Hash"});
  const Snapshot silhouette = must(open(voxlap_map())).snapshot();
  const Snapshot majority = must(open(voxlap_map(), {.lod_rule = LodRule::majority})).snapshot();
  double least_speed_up = INFINITY;
  double most_error = 0;
  double most_rms = 0;
  for (const auto& [size, distance] :
       {std::pair(Size{1920, 1080}, 3000.0), {{1920, 1080}, 6000.0}, {{960, 540}, 2000.0}}) {
    const Vec3d middle(512, 128, 512);
    const RenderOptions automatic{.size = size,
                                  .camera = Camera{middle + distance * glm::normalize(Vec3d(-0.6, 0.5, -0.7)), middle}};
    RenderOptions finest = automatic;
    finest.tier = 0;
    RenderOptions reference = finest;
    reference.samples = 64;
    const Image truth = must(render(silhouette, reference));

    std::array<Renderer, 3> renderers;
    std::array<Frame, 3> frames;
    std::vector<double> times;
    with_threads(1, [&] {
      times = median_times(kFrameRounds, {[&] { must(renderers[0].draw(silhouette, finest, frames[0])); },
                                          [&] { must(renderers[1].draw(silhouette, automatic, frames[1])); },
                                          [&] { must(renderers[2].draw(majority, automatic, frames[2])); }});
    });
    std::vector<ImageError> errors;
    for (std::size_t i = 0; i < frames.size(); ++i) {
      errors.emplace_back(frames[i].image, truth);
      print_row({fmt::format("{}x{}", size.width, size.height), fmt::format("{}", distance),
                 std::array{"tier 0", "silhouette", "majority"}[i], fmt::format("{:.1f}", times[i]),
                 fmt::format("{:.2f}", times[0] / times[i]), fmt::format("{:.4f}", errors[i].mean),
                 fmt::format("{:.3f}", errors[i].rms), hash_of(frames[i].image)});
    }
    least_speed_up = std::min(least_speed_up, times[0] / times[1]);
    most_error = std::max(most_error, errors[1].mean / errors[0].mean);
    most_rms = std::max(most_rms, errors[1].rms / errors[0].rms);
  }
  print_at_least("Least speed-up of the default", least_speed_up, 1.5);
  print_at_most("Greatest ratio of its mean error to tier 0's", most_error, 1);
  print_at_most("Greatest ratio of its RMS error to tier 0's", most_rms, 1);
}

void forest() {
  print_heading("10,000 trees on mesa, each a LOD group of three levels: lit frames on one thread",
                {"View", "Extract and select, ms", "Bare, ms", "With trees, ms", "Ratio", "Hash"});
  const Scene bare(must(open(ace_of_spades_map("mesa"))).snapshot());
  const Scene wooded = forest_on(bare.world());
  double most_selecting = 0;
  double most_ratio = 0;
  for (const View& view : kViews) {
    const RenderOptions options{.camera = view.camera};
    RenderObjects objects;
    LodSelector selector;
    std::vector<Shown> shown;
    const auto select = [&] {
      shown.clear();
      extract_lod_groups(objects.synchronize(data_of(wooded)), &selector);
      selector.select(viewpoint_of(view.camera, options.size), options.size.height, {}, shown);
    };
    std::array<Renderer, 2> renderers;
    Frame frame;
    std::vector<double> times;
    with_threads(1, [&] {
      times = median_times(kFrameRounds, {select, [&] { must(renderers[0].draw(bare, options, frame)); },
                                          [&] { must(renderers[1].draw(wooded, options, frame)); }});
    });
    print_row({view.name, fmt::format("{:.2f}", times[0]), fmt::format("{:.1f}", times[1]),
               fmt::format("{:.1f}", times[2]), fmt::format("{:.2f}", times[2] / times[1]), hash_of(frame.image)});
    most_selecting = std::max(most_selecting, times[0]);
    most_ratio = std::max(most_ratio, times[2] / times[1]);
  }
  print_at_most("Extraction and selection, ms", most_selecting, 1);
  print_at_most("Greatest ratio to the bare terrain", most_ratio, 2.5);
}

}  // namespace cairn::bench
