#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ctime>
#include <map>

#include "harness.hpp"

namespace cairn::bench {
namespace {

/// Builds 64 houses along streets, beside a lake. They have 320 torches.
class VillageBuilder {
 public:
  /// If `lit` is false, the torches are there but give no light.
  explicit VillageBuilder(bool lit) : torch_(lit ? "torch" : "redstone_torch[lit=false]") {}

  Snapshot build() {
    fill({{-40, -4, -40}, {231, -2, 291}}, "dirt");
    fill({{-40, -1, -40}, {231, -1, 291}}, "grass_block");
    fill({{-20, -3, 196}, {211, -1, 280}}, "water");
    for (int street = 0; street <= 8; ++street) {
      fill({{24 * street - 3, -1, -3}, {24 * street - 1, -1, 191}}, "gravel");
      fill({{-3, -1, 24 * street - 3}, {191, -1, 24 * street - 1}}, "gravel");
    }
    for (int house = 0; house < 64; ++house) add_house({house % 8 * 24 + 5, 0, house / 8 * 24 + 5}, 3 + house * 7 % 3);
    must(world_.write(cells_));
    return world_.snapshot();
  }

 private:
  void fill(const Box& box, const std::string& block) {
    const auto [known, added] = blocks_.try_emplace(block);
    if (added)
      known->second = block == "air" ? Substance::air() : must(world_.add_material(must(block_material(block))));
    for (int z = box.min.z; z <= box.max.z; ++z) {
      for (int x = box.min.x; x <= box.max.x; ++x) {
        for (int y = box.min.y; y <= box.max.y; ++y) cells_.push_back({{x, y, z}, known->second});
      }
    }
  }

  void add_house(Vec3i corner, int height) {
    const auto put = [&](Vec3i low, Vec3i high, const std::string& block) {
      fill({corner + low, corner + high}, block);
    };
    put({0, -1, 0}, {10, 0, 9}, "cobblestone");
    put({0, 1, 0}, {10, height, 9}, "oak_planks");
    for (int step = 0; step < 6; ++step) {
      const int y = height + step;
      if (step < 5) put({0, y, step}, {10, y, 9 - step}, "oak_planks");
      if (step < 4) put({1, y, step + 1}, {9, y, 8 - step}, "air");
      put({-1, y, step - 1}, {11, y, step - 1}, "spruce_stairs[facing=south]");
      put({-1, y, 10 - step}, {11, y, 10 - step}, "spruce_stairs[facing=north]");
    }
    put({1, 0, 1}, {9, height, 8}, "air");
    put({5, 0, 9}, {5, 1, 9}, "air");
    for (const int x : {2, 7}) put({x, 1, 9}, {x + 1, 2, 9}, "glass");
    for (const int x : {0, 10}) put({x, 1, 4}, {x, 2, 5}, "glass");
    for (const Vec3i post : {Vec3i(2, 0, 7), {8, 0, 3}, {7, 0, 13}, {15, 0, 15}, {-4, 0, 4}}) {
      put(post, post, "oak_fence");
      put(post + Vec3i(0, 1, 0), post + Vec3i(0, 1, 0), torch_);
    }
  }

  std::string torch_;
  World world_;
  std::map<std::string, Substance> blocks_;
  std::vector<CellValue> cells_;
};

/// The processor's time is not disturbed by other programs, as the clock's is.
double processor_milliseconds(const std::function<void()>& work) {
  const std::clock_t start = std::clock();
  work();
  return 1000.0 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

constexpr std::array kVillageViews{
    View{"street", {.eye = {70.3, 3.2, 120.7}, .target = {60, 2, 60}}},
    View{"room", {.eye = {61.8, 1.7, 61.2}, .target = {54, 1, 56}}},
    View{"above", {.eye = {150.3, 60.2, 220.7}, .target = {96, 0, 110}}},
};

}  // namespace

void lamps() {
  print_heading(
      "A village of 320 torches at night, beside the same village unlit by day, on one thread",
      {"View", "Unlit, ms", "Torch-lit, ms", "Ratio", "First frame unlit, ms", "First frame torch-lit, ms", "Hash"});
  const std::array worlds{VillageBuilder(false).build(), VillageBuilder(true).build()};
  double greatest = 0;
  with_threads(1, [&] {
    for (const View& view : kVillageViews) {
      const std::array options{RenderOptions{.camera = view.camera},
                               RenderOptions{.camera = view.camera, .sky = {.hour = 23}}};
      std::array<Renderer, 2> renderers;
      std::array<std::vector<double>, 2> times;
      Frame frame;
      for (int round = 0; round <= kFrameRounds; ++round) {
        for (const int lit : {0, 1}) {
          times[lit].push_back(
              processor_milliseconds([&] { must(renderers[lit].draw(worlds[lit], options[lit], frame)); }));
        }
      }
      const double ratio = median(times[1]) / median(times[0]);
      greatest = std::max(greatest, ratio);
      const auto text = [](double milliseconds) { return fmt::format("{:.1f}", milliseconds); };
      print_row({view.name, text(median(times[0])), text(median(times[1])), fmt::format("{:.2f}", ratio),
                 text(times[0][0]), text(times[1][0]), hash_of(frame.image)});
    }
  });
  print_at_most("Greatest ratio", greatest, 2);
}

}  // namespace cairn::bench
