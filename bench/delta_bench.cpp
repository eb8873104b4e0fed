#include <fmt/format.h>

#include <random>

#include "harness.hpp"

namespace cairn::bench {
namespace {

constexpr int kDeltaSide = 256;

/// A world, and a copy of it that was opened from its bytes.
class Replicas {
 public:
  explicit Replicas(const Snapshot& start)
      : sender_(start), receiver_(must(from_file_bytes(must(to_file_bytes(start))))), encoder_(start) {}

  /// Prints the medians over `rounds` of edits, and returns the most bytes that one took.
  std::size_t measure(const char* name, int rounds, const std::function<void(World&)>& edit) {
    std::vector<double> sizes;
    std::vector<double> making;
    std::vector<double> applying;
    std::vector<std::uint8_t> delta;
    for (int round = 0; round < rounds; ++round) {
      edit(sender_);
      making.push_back(time_of([&] { delta = must(encoder_.encode(sender_.snapshot())); }));
      applying.push_back(time_of([&] { must(apply_delta(receiver_, delta)); }));
      sizes.push_back(static_cast<double>(delta.size()));
    }
    print_row({name, fmt::format("{:.0f}", median(sizes)), fmt::format("{:.3f}", median(making)),
               fmt::format("{:.3f}", median(applying)), hash_of(std::as_bytes(std::span(delta)))});
    return static_cast<std::size_t>(std::ranges::max(sizes));
  }

 private:
  World sender_;
  World receiver_;
  DeltaEncoder encoder_;
};

}  // namespace

void deltas() {
  const Snapshot endless = must(endless_world(std::make_shared<Terrain>(Terrain::endless())));
  const Snapshot terrain = must(endless.cropped({Vec3i(0), Vec3i(kDeltaSide - 1)}));
  std::mt19937 random(1);
  const auto any_cell = [&] { return Vec3i{random() % kDeltaSide, random() % 64, random() % kDeltaSide}; };
  const Substance red = Substance::colored({255, 0, 0});

  print_heading("Deltas on 256^3 of terrain", {"Change", "Bytes", "Make, ms", "Apply, ms", "Last delta's hash"});
  Replicas pair(terrain);
  pair.measure("None: the first delta, which hashes the world", 1, [](World& /*world*/) {});
  const std::size_t placed =
      pair.measure("One voxel placed", 501, [&](World& world) { must(world.set(any_cell(), red)); });
  const std::size_t dug =
      pair.measure("One voxel dug", 501, [&](World& world) { must(world.set(any_cell(), Substance::air())); });
  pair.measure("A crater of radius 16", 11, [&](World& world) { must(world.apply(Remove{Sphere{any_cell(), 16}})); });
  pair.measure("10,000 scattered voxels", 5, [&](World& world) {
    std::vector<CellValue> cells(10'000);
    for (CellValue& each : cells) each = {any_cell(), red};
    must(world.write(cells));
  });
  Replicas({}).measure("All of it, into an empty world", 1, [&](World& world) { world = World(terrain); });
  print_at_most("One voxel, most bytes", static_cast<double>(std::max(placed, dug)), 99);
}

}  // namespace cairn::bench
