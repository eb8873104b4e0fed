// Measures how true the coarser tiers are, against 64 samples of full detail.

#include <fmt/format.h>

#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include "harness.hpp"
#include "terrain_file.hpp"

namespace cairn::bench {
namespace {

/// The differences of an image from a reference in sRGB steps, for each pixel.
using Residuals = std::vector<Vec3d>;

Residuals residuals_of(const Image& image, const Image& truth) {
  const auto channels = [](Pixel pixel) { return Vec3d(pixel.r, pixel.g, pixel.b); };
  Residuals apart(image.pixels.size());
  for (std::size_t i = 0; i < apart.size(); ++i) apart[i] = channels(image.pixels[i]) - channels(truth.pixels[i]);
  return apart;
}

/// Sums the errors of the frames of a flight. Flicker is how much the error changes from one frame to the next.
struct FlightError {
  void add(Residuals now) {
    for (std::size_t i = 0; i < now.size(); ++i) {
      squares += glm::dot(now[i], now[i]);
      bias += now[i];
      if (!last.empty()) flicker += glm::dot(now[i] - last[i], now[i] - last[i]);
    }
    last = std::move(now);
  }

  Residuals last;
  double squares = 0;
  double flicker = 0;
  Vec3d bias{};
};

struct Truth {
  double rms_ratio = 0;
  double flicker_ratio = 0;
  double color_error = 0;  ///< In the worst channel, as a mean over the pixels that show the world.
};

/// Flies sideways by a fifth of a pixel a frame, at a distance where a pixel is `pixel` voxels wide.
Truth truth_of(const Snapshot& world, double pixel) {
  constexpr int kFrames = 3;
  constexpr double kFieldOfView = 20;
  const Box bounds = must(world.view().bounds());
  const Vec3d middle = Vec3d(bounds.min + bounds.max) / 2.0;
  const int height = static_cast<int>((bounds.max.x - bounds.min.x) / pixel);
  const double distance = pixel * height / (2 * std::tan(glm::radians(kFieldOfView / 2)));
  std::array<FlightError, 2> errors;
  std::array<Renderer, 2> renderers;
  double covered = 0;
  for (int number = 0; number < kFrames; ++number) {
    const Vec3d target = middle + glm::normalize(Vec3d(0.7, 0, -0.6)) * (0.2 * pixel * number);
    RenderOptions options{.size = {height * 3 / 2, height},
                          .camera = Camera{.eye = target + distance * glm::normalize(Vec3d(-0.6, 0.5, -0.7)),
                                           .target = target,
                                           .fov_degrees = kFieldOfView}};
    std::array<Frame, 3> frames;
    must(renderers[0].draw(world, options, frames[0]));
    options.tier = 0;
    must(renderers[1].draw(world, options, frames[1]));
    options.samples = 64;
    must(renderers[1].draw(world, options, frames[2]));
    for (std::size_t i = 0; i < errors.size(); ++i) errors[i].add(residuals_of(frames[i].image, frames[2].image));
    covered += static_cast<double>(frames[1].pixels_by_tier[0]);
  }
  const Vec3d bias = glm::abs(errors[0].bias) / covered;
  return {std::sqrt(errors[0].squares / errors[1].squares), std::sqrt(errors[0].flicker / errors[1].flicker),
          std::max({bias.x, bias.y, bias.z})};
}

}  // namespace

void true_horizon() {
  print_heading("Lit frames from afar, against 64 samples of full detail. Ratios are to one sample of full detail",
                {"World", "Voxels a pixel", "RMS error, ratio", "Flicker, ratio", "Mean colour error"});
  const TerrainFile file(1024);
  must(create_world(file.world(), must(Terrain::create())));
  Truth worst;
  for (const auto& [name, path] : {std::pair<const char*, std::filesystem::path>("Voxlap", voxlap_map()),
                                   {"Terrain", file.world()},
                                   {"Minecraft", corpus_file("../minecraft/anvil-1.8.9")}}) {
    const Snapshot world = must(open(path)).snapshot();
    for (const double pixel : {3.0, 6.0}) {
      const Truth truth = truth_of(world, pixel);
      print_row({name, fmt::format("{}", pixel), fmt::format("{:.2f}", truth.rms_ratio),
                 fmt::format("{:.2f}", truth.flicker_ratio), fmt::format("{:.1f}", truth.color_error)});
      worst = {std::max(worst.rms_ratio, truth.rms_ratio), std::max(worst.flicker_ratio, truth.flicker_ratio),
               std::max(worst.color_error, truth.color_error)};
    }
  }
  print_at_most("Greatest error of the mean colour, of 255", worst.color_error, 3);
  print_at_most("Greatest ratio of RMS error", worst.rms_ratio, 0.7);
  print_at_most("Greatest ratio of flicker", worst.flicker_ratio, 0.5);
}

}  // namespace cairn::bench
