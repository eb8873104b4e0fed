// Compares the scene intersector with Embree, on rays in random directions.

#include <fmt/format.h>

#include <ctime>
#include <glm/geometric.hpp>
#include <numbers>
#include <random>

#include "embree_scene.hpp"
#include "harness.hpp"
#include "tree_scene.hpp"

namespace cairn::bench {
namespace {

/// Returns a uniformly distributed ray from each surface of a 640x360 image. Floats hold the rays exactly.
std::vector<EmbreeScene::FloatRay> bounced_rays(const Intersector& intersector, const Camera& camera) {
  constexpr Size kSize{640, 360};
  std::vector<Ray> from_eye;
  for (int y = 0; y < kSize.height; ++y) {
    for (int x = 0; x < kSize.width; ++x) from_eye.push_back(must(ray_through(camera, kSize, x + 0.5, y + 0.5)));
  }
  std::vector<std::optional<SurfaceHit>> hits(from_eye.size());
  must(intersector.intersect(from_eye, hits));
  std::mt19937 random(1);
  const auto unit = [&] { return static_cast<double>(random()) / 0x1p32; };
  std::vector<EmbreeScene::FloatRay> rays;
  for (const std::optional<SurfaceHit>& hit : hits) {
    if (!hit || !hit->face) continue;
    const double height = 2 * unit() - 1;
    const double angle = 2 * std::numbers::pi * unit();
    const double radius = std::sqrt(1 - height * height);
    const Vec3d direction(radius * std::cos(angle), height, radius * std::sin(angle));
    rays.push_back({hit->point + 0.002 * hit->normal, glm::dot(direction, hit->normal) < 0 ? -direction : direction});
  }
  rays.resize(rays.size() / 16 * 16);
  return rays;
}

/// Millions of rays for each second of processor time: the median of rounds in which the jobs take turns.
std::vector<double> ray_rates(std::size_t rays, const std::vector<std::function<void()>>& jobs) {
  std::vector<std::vector<double>> rates(jobs.size());
  for (int round = -1; round < kFrameRounds; ++round) {
    for (std::size_t job = 0; job < jobs.size(); ++job) {
      const std::clock_t start = std::clock();
      jobs[job]();
      const double seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
      if (round >= 0) rates[job].push_back(static_cast<double>(rays) / seconds / 1e6);
    }
  }
  std::vector<double> medians(jobs.size());
  std::ranges::transform(rates, medians.begin(), median);
  return medians;
}

/// Prints a row, and returns the ratio.
double race_query(const Intersector& intersector, const EmbreeScene& peer, const View& view, bool any_hit) {
  const std::vector<EmbreeScene::FloatRay> float_rays = bounced_rays(intersector, view.camera);
  std::vector<Ray> rays(float_rays.size());
  std::ranges::transform(float_rays, rays.begin(), [](const auto& ray) { return Ray{ray.origin, ray.direction}; });
  DepthImage theirs{.pixels = std::vector<float>(rays.size())};
  DepthImage ours = theirs;
  std::vector<std::uint8_t> flags(rays.size());

  // As for Embree, the hits go through a buffer that is used again, and only their distances are kept.
  std::vector<std::optional<SurfaceHit>> hits(4096);
  const auto intersect = [&] {
    for (std::size_t first = 0; first < rays.size(); first += hits.size()) {
      const auto some = std::span(hits).first(std::min(hits.size(), rays.size() - first));
      must(intersector.intersect(std::span(rays).subspan(first, some.size()), some));
      std::ranges::transform(some, &ours.pixels[first],
                             [](const auto& hit) { return hit ? static_cast<float>(hit->distance) : INFINITY; });
    }
  };
  std::vector<std::function<void()>> jobs{[&] { any_hit ? must(intersector.occluded(rays, flags)) : intersect(); }};
  for (const int width : EmbreeScene::kWidths) {
    jobs.emplace_back([&, width] { peer.cast(width, any_hit, float_rays, theirs.pixels); });
  }
  const std::vector<double> rates = ray_rates(rays.size(), jobs);
  if (any_hit) {
    std::ranges::transform(flags, ours.pixels.begin(), [](std::uint8_t flag) { return flag != 0 ? 0 : INFINITY; });
    for (float& distance : theirs.pixels) distance = std::max(distance, 0.0f);
  }
  const auto best = std::max_element(rates.begin() + 1, rates.end());
  print_row({view.name, any_hit ? "occluded" : "intersect",
             std::to_string(EmbreeScene::kWidths[best - rates.begin() - 1]), fmt::format("{:.1f}", *best),
             fmt::format("{:.1f}", rates[0]), fmt::format("{:.2f}", rates[0] / *best),
             fmt::format("{:.3f}", agreement(theirs, ours)), hash_of(ours)});
  return rates[0] / *best;
}

void race_scene(const char* name, const Scene& scene, std::span<const View> views) {
  const Intersector intersector = must(Intersector::create(scene));
  const EmbreeScene peer(scene);
  print_heading(
      fmt::format("{}: Embree {} with {} quads and {} instances", name, RTC_VERSION_STRING, peer.quad_count(),
                  scene.object_count()),
      {"View", "Query", "Embree's packet", "Embree, Mray/s", "Cairn, Mray/s", "Ratio", "Same result, %", "Hash"});
  double least = INFINITY;
  for (const View& view : views) {
    for (const bool any_hit : {false, true}) least = std::min(least, race_query(intersector, peer, view, any_hit));
  }
  print_at_least("Least ratio", least, 1.5);
}

void block_queries() {
  const Scene scene(must(open(corpus_file("../minecraft/anvil-1.8.9/r.-1.0.mca"))).snapshot());
  const std::array views{View{"overview", must(frame_all(named_camera(NamedView::overview), scene, {640, 360}))},
                         View{"treetops", {.eye = {-20.3, 92.2, 420.7}, .target = {-70, 60, 250}}}};
  race_scene("A Minecraft forest with block models", scene, views);
}

void tree_queries() {
  race_scene("10,000 trees on mesa", forest_on(must(open(ace_of_spades_map("mesa"))).snapshot()), kViews);
}

}  // namespace

void queries() {
  block_queries();
  tree_queries();
}

}  // namespace cairn::bench
