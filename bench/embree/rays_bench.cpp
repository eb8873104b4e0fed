// Compares three kinds of rays with Embree, which casts each view with whichever of its call modes is fastest there.

#include <fmt/format.h>
#include <hwy/targets.h>

#include <algorithm>
#include <glm/geometric.hpp>
#include <map>
#include <numbers>
#include <random>

#include "chart.hpp"
#include "embree_peer.hpp"
#include "ray_scenes.hpp"
#include "view/ray_generator.hpp"

namespace cairn::bench {
namespace {

constexpr int kRayRounds = 5;
// Rays start this far off a face, so that the peer's do not hit the face that they start on.
constexpr double kLift = 1.0 / 64;

struct Contest {
  const char* way = nullptr;
  double theirs = 0;  ///< In millions of rays a second.
  double ours = 0;
  double agreement = 0;  ///< The percentage of rays with the same result.
  std::string hash;
};

Contest race(std::size_t rays, const std::function<void(EmbreePeer::Way)>& theirs, const std::function<void()>& ours) {
  std::vector<std::function<void()>> trials;
  trials.reserve(EmbreePeer::kWays.size());
  for (const EmbreePeer::Way way : EmbreePeer::kWays) trials.emplace_back([&, way] { theirs(way); });
  std::vector<double> best(trials.size(), INFINITY);
  for (int round = 0; round < 3; ++round) {
    // A mode that is far behind needs no second try.
    for (std::size_t i = 0; i < trials.size(); ++i) {
      if (round == 0 || best[i] < 1.5 * std::ranges::min(best)) best[i] = std::min(best[i], time_of(trials[i]));
    }
  }
  const auto way = std::ranges::min_element(best) - best.begin();
  const auto times = median_times(kRayRounds, {trials[way], ours});
  const double thousands = static_cast<double>(rays) / 1000;
  return {EmbreePeer::kWays[way].name, thousands / times[0], thousands / times[1]};
}

Contest race_views(const Snapshot& world, const View& view, const EmbreePeer& peer) {
  const RenderOptions options = visibility_of(view);
  Renderer renderer;
  DepthImage theirs;
  Frame ours;
  Contest result = race(
      static_cast<std::size_t>(options.size.width) * options.size.height,
      [&](EmbreePeer::Way way) { peer.cast(way, view.camera, options.size, theirs); },
      [&] { must(renderer.draw(world, options, ours)); });
  result.agreement = agreement(theirs, ours.depth);
  result.hash = hash_of(ours.depth);
  return result;
}

struct Surface {
  Vec3d point{};   ///< Just off the surface.
  Vec3d normal{};  ///< Zero for the sky.
  float depth = 0;
};

/// What each pixel shows, in the order of `pixel_of`.
std::vector<Surface> surfaces_in(const Snapshot& world, const Camera& camera, Size size) {
  const RayGenerator ray_generator(camera, size, {});
  std::vector<Ray> rays(tiles_of(size) * kTileRays);
  for (std::size_t i = 0; i < rays.size(); ++i) {
    const glm::ivec2 pixel = pixel_of(size, i);
    rays[i] = {camera.eye,
               glm::normalize(Vec3d(ray_generator.spread(ray_generator.offset(pixel.x, pixel.y, {0.5f, 0.5f}))))};
  }
  std::vector<std::optional<Hit>> hits(rays.size());
  must(RayCaster().cast(world, rays, hits));
  std::vector<Surface> surfaces(rays.size());
  for (std::size_t i = 0; i < rays.size(); ++i) {
    const Hit hit = hits[i].value_or(Hit{});
    if (!hit.face || pixel_of(size, i).y >= size.height) continue;
    const Vec3d outward = normal(*hit.face);
    const Vec3d ahead = hit.distance * rays[i].direction;
    surfaces[i] = {camera.eye + ahead + kLift * outward, outward, glm::dot(glm::vec3(ahead), ray_generator.forward)};
  }
  return surfaces;
}

/// Times shadow rays from each pixel's surface that faces the sun.
Contest race_shadows(const Snapshot& world, const View& view, const EmbreePeer& peer) {
  const RenderOptions options = visibility_of(view);
  RayList rays{.shared_direction = glm::normalize(options.sun)};
  std::vector<float> depths;
  for (const Surface& surface : surfaces_in(world, view.camera, options.size)) {
    rays.add(surface.point, glm::dot(surface.normal, options.sun) > 0);
    depths.push_back(surface.depth);
  }
  const auto count = std::ranges::count(rays.reach, kInfinity);
  Residency residency;
  std::vector<float> theirs;
  std::vector<float> ours;
  Contest result = race(
      count, [&](EmbreePeer::Way way) { peer.cast(way, rays, theirs); },
      [&] { cast_shadows(world, options, rays, depths, residency, ours); });
  for (std::size_t i = 0; i < ours.size(); ++i) {
    if (rays.reach[i] > 0 && (theirs[i] > 0) == (ours[i] > 0)) result.agreement += 100 / static_cast<double>(count);
  }
  result.hash = hash_of(std::as_bytes(std::span(ours)));
  return result;
}

/// Times closest-hit rays from each surface of a smaller image, uniformly distributed over its hemisphere.
Contest race_scattered(const Snapshot& world, const View& view, const EmbreePeer& peer) {
  std::mt19937 random(1);
  const auto unit = [&] { return static_cast<double>(random()) / 0x1p32; };
  RayList list;
  std::vector<Ray> rays;
  for (const Surface& surface : surfaces_in(world, view.camera, {640, 360})) {
    if (surface.normal == Vec3d(0)) continue;
    const double height = 2 * unit() - 1;
    const double angle = 2 * std::numbers::pi * unit();
    const double radius = std::sqrt(1 - height * height);
    glm::vec3 direction(radius * std::cos(angle), height, radius * std::sin(angle));
    if (glm::dot(Vec3d(direction), surface.normal) < 0) direction = -direction;
    list.add(surface.point, true);
    for (int axis = 0; axis < 3; ++axis) list.directions[axis].push_back(direction[axis]);
    rays.push_back({glm::vec3(surface.point), direction});
  }
  rays.resize(rays.size() / 64 * 64);
  list.reach.resize(rays.size());

  RayCaster caster;
  std::vector<float> theirs;
  std::vector<std::optional<Hit>> hits(rays.size());
  Contest result = race(
      rays.size(), [&](EmbreePeer::Way way) { peer.cast(way, list, theirs); },
      [&] { must(caster.cast(world, rays, hits)); });
  DepthImage ours;
  for (const std::optional<Hit>& hit : hits) ours.pixels.push_back(hit ? static_cast<float>(hit->distance) : kInfinity);
  result.agreement = agreement({.pixels = theirs}, ours);
  result.hash = hash_of(ours);
  return result;
}

struct RayKind {
  const char* title;
  Contest (*race)(const Snapshot&, const View&, const EmbreePeer&);
};

constexpr std::array kRayKinds{RayKind{"View rays", race_views}, RayKind{"Shadow rays", race_shadows},
                               RayKind{"Random directions", race_scattered}};

struct Outcome {
  std::string scene;
  std::string kind;
  const char* view;
  Contest contest;
};

/// Prints a table for one kind of rays, and returns its geometric means for each of `scene_kinds`.
Chart::Panel report(const RayKind& rays, std::span<const Outcome> outcomes, std::span<const std::string> scene_kinds) {
  print_heading(
      fmt::format("{}, {}", rays.title, Renderer::device()),
      {"Scene", "View", "Embree's way", "Embree, Mray/s", "Cairn, Mray/s", "Ratio", "Same result, %", "Hash"});
  double least_ratio = INFINITY;
  double least_agreement = 100;
  for (const auto& [scene, kind, view, contest] : outcomes) {
    least_ratio = std::min(least_ratio, contest.ours / contest.theirs);
    least_agreement = std::min(least_agreement, contest.agreement);
    print_row({scene, view, contest.way, fmt::format("{:.1f}", contest.theirs), fmt::format("{:.1f}", contest.ours),
               fmt::format("{:.2f}", contest.ours / contest.theirs), fmt::format("{:.4f}", contest.agreement),
               contest.hash});
  }
  print_at_least("Least ratio", least_ratio, 1);
  print_at_most("Greatest share of rays with another result, %", 100 - least_agreement, 0.02);

  Chart::Panel panel{rays.title};
  for (const std::string& kind : scene_kinds) {
    std::vector<double> ours;
    std::vector<double> theirs;
    for (const Outcome& outcome : outcomes) {
      if (outcome.kind != kind) continue;
      ours.push_back(outcome.contest.ours);
      theirs.push_back(outcome.contest.theirs);
    }
    panel.bars.push_back({geometric_mean(ours), geometric_mean(theirs)});
  }
  return panel;
}

Chart compare(bool avx2) {
  std::array<std::vector<Outcome>, kRayKinds.size()> outcomes;
  Chart chart{.title = "Millions of rays a second, on one thread"};
  with_threads(1, [&] {
    for_each_ray_scene([&](const RayScene& scene) {
      if (chart.rows.empty() || chart.rows.back() != scene.kind) chart.rows.push_back(scene.kind);
      EmbreePeer peer(scene.world, avx2);
      peer.build();
      for (const View& view : scene.views) {
        for (std::size_t i = 0; i < kRayKinds.size(); ++i) {
          outcomes[i].push_back({scene.name, scene.kind, view.name, kRayKinds[i].race(scene.world, view, peer)});
        }
      }
    });
    for (std::size_t i = 0; i < kRayKinds.size(); ++i)
      chart.panels.push_back(report(kRayKinds[i], outcomes[i], chart.rows));
    chart.footnote = fmt::format("Geometric means over each scene's views; {}. Embree {} casts in its fastest way.",
                                 Renderer::device(), RTC_VERSION_STRING);
  });

  double least = INFINITY;
  for (const Outcome& view : outcomes[0]) {
    if (view.kind == kAceOfSpades) least = std::min(least, view.contest.ours / view.contest.theirs);
  }
  const auto [ours, theirs] = chart.panels[0].bars[0];
  print_at_least("View rays on the Ace of Spades maps: geometric mean of the ratios", ours / theirs, 7);
  print_at_least("The least of them", least, 1.5);
  return chart;
}

}  // namespace

void rays() { write_svg(compare(false), CAIRN_SOURCE_DIR "/docs/images/speed.svg"); }

void rays_avx2() {
  if ((hwy::SupportedTargets() & HWY_AVX3) == 0) {
    fmt::print("\nThis processor has nothing wider than AVX2, so `rays-avx2` would repeat `rays`.\n");
    return;
  }
  hwy::DisableTargets(HWY_AVX3 | HWY_AVX3_DL);
  compare(true);
  hwy::DisableTargets(0);
}

}  // namespace cairn::bench
