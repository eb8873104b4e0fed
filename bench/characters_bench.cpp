#include <fmt/format.h>

#include <cmath>
#include <random>

#include "harness.hpp"
#include "terrain_file.hpp"

namespace cairn::bench {
namespace {

constexpr int kCrowdSide = 256;
constexpr int kCrowdSize = 1000;
constexpr int kCrowdFrames = 600;

/// Characters who run and jump about, and turn every two seconds or at the edge of the map.
class Crowd {
 public:
  explicit Crowd(Collider& collider) : collider_(collider), characters_(kCrowdSize), steering_(kCrowdSize) {
    for (Character& each : characters_) {
      each.position = {2 + (kCrowdSide - 4) * unit(), kCrowdSide, 2 + (kCrowdSide - 4) * unit()};
      must(collider_.move(each, {0, -kCrowdSide, 0}));
    }
  }

  void decide(int frame) {
    for (int i = 0; i < kCrowdSize; ++i) {
      const Vec3d off_centre = characters_[i].position - kCrowdSide / 2.0;
      double angle = std::atan2(-off_centre.z, -off_centre.x);
      if (std::max(std::abs(off_centre.x), std::abs(off_centre.z)) < kCrowdSide / 2.0 - 2) {
        if (frame > 0 && (frame + i) % 120 != 0) continue;
        angle = 6.283 * unit();
      }
      steering_[i] = {.velocity = Vec3d(std::cos(angle), 0, std::sin(angle)) * 5.6, .jump = unit() < 0.2};
    }
  }

  void step() {
    for (int i = 0; i < kCrowdSize; ++i) must(collider_.advance(characters_[i], steering_[i], 1.0 / 60));
  }

  std::string count(bool (*test)(const Character&)) const {
    return std::to_string(std::ranges::count_if(characters_, test));
  }

  std::string hash() const {
    std::vector<int> places;
    for (const Character& each : characters_) {
      for (int axis = 0; axis < 3; ++axis) places.push_back(static_cast<int>(each.position[axis] * 64));
    }
    return hash_of(std::as_bytes(std::span(places)));
  }

 private:
  double unit() { return static_cast<double>(random_()) / 0x1p32; }

  Collider& collider_;
  std::vector<Character> characters_;
  std::vector<Steering> steering_;
  std::mt19937 random_{1};
};

/// Returns the median time of a step. With `edits`, the collider takes a new snapshot in each.
double measure_crowd(const Snapshot& terrain, bool edits) {
  World world(terrain);
  Collider collider(terrain);
  Crowd crowd(collider);
  std::vector<double> times;
  for (int frame = 0; frame < kCrowdFrames; ++frame) {
    const Vec3i buried(frame % kCrowdSide, 0, frame / kCrowdSide);
    if (edits) must(world.apply(Add{Box{buried, buried}, Color{255, 0, 0}}));
    crowd.decide(frame);
    times.push_back(time_of([&] {
      collider.update(world.snapshot());
      crowd.step();
    }));
  }
  print_row({edits ? "Edited before each step" : "Unchanged", fmt::format("{:.3f}", median(times)),
             crowd.count([](const Character& each) { return each.ground.has_value(); }),
             crowd.count([](const Character& each) { return each.hit_wall; }),
             crowd.count([](const Character& each) { return each.fluid.fraction > 0; }), crowd.hash()});
  return median(times);
}

}  // namespace

void characters() {
  const TerrainFile file(kCrowdSide);
  must(create_world(file.world(), must(Terrain::create({.size = kCrowdSide}))));
  const Snapshot terrain = must(must(open(file.world())).snapshot().cropped({Vec3i(0), Vec3i(kCrowdSide - 1)}));
  print_heading("1,000 characters on 256^3 of terrain, for 600 steps of 1/60 s on one thread",
                {"World", "Median step, ms", "On the ground", "At a wall", "In water", "Positions' hash"});
  const double still = measure_crowd(terrain, false);
  const double edited = measure_crowd(terrain, true);
  print_at_most("A step, ms", std::max(still, edited), 1);
}

}  // namespace cairn::bench
