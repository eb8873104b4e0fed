// Reading and writing cells, beside OpenVDB, on one thread.

#include <fmt/format.h>

#include <random>

#include "harness.hpp"
#include "openvdb_store.hpp"

namespace cairn::bench {
namespace {

/// Hills, woods, a river and the foot of a mountain.
constexpr Box kTerrainCube{{128, 0, 128}, {383, 255, 383}};
constexpr int kCellRounds = 15;

class CellRace {
 public:
  CellRace() : ours_(array_size(kTerrainCube)), theirs_(ours_.size()) {
    const Snapshot terrain = must(endless_world(std::make_shared<Terrain>(Terrain::endless())));
    materials_.assign(terrain.materials().begin(), terrain.materials().end());
    must(terrain.view().read(kTerrainCube, ours_));
    must(terrain.view().read(kTerrainCube, theirs_, {.order = ArrayOrder::zyx}));
  }

  /// Starts both grids anew.
  void write_box(bool reports) {
    std::vector<double> own;
    std::vector<double> peer;
    std::vector<double> tiers;
    for (int round = 0; round < (reports ? kCellRounds : 1); ++round) {
      world_ = World();
      for (const Material& material : materials_) must(world_.add_material(material));
      peer_.clear();
      own.push_back(time_of([&] { must(world_.write(kTerrainCube, ours_)); }));
      peer.push_back(time_of([&] { peer_.write(kTerrainCube, theirs_); }));
      tiers.push_back(time_of([&] { catch_up(); }));
    }
    if (!reports) return;
    report("Writing the box", median(own), median(peer), 1, contents());
    print_row({"Its tiers catching up", fmt::format("{:.2f}", median(tiers)), "", "", "", ""});
  }

  void read_box() {
    const Snapshot now = world_.snapshot();
    for (const ArrayOrder order : {ArrayOrder::zyx, ArrayOrder::yxz}) {
      const auto times =
          median_times(kCellRounds, {[&] { must(now.view().read(kTerrainCube, ours_, {.order = order})); },
                                     [&] { peer_.read(kTerrainCube, theirs_); }});
      const bool is_own = order == ArrayOrder::yxz;
      report(is_own ? "Reading the box" : "Reading it in OpenVDB's order", times[0], times[1], is_own ? 2 : 0,
             contents());
    }
  }

  /// With `is_walk`, each cell is within two of the one before.
  void read_cells(bool is_walk) {
    std::vector<Vec3i> cells(1'000'000);
    for (Vec3i last = random_cell(); Vec3i & cell : cells) {
      const Vec3i near = kTerrainCube.min + ((last - kTerrainCube.min + random_cell() % 5 - 2) & 255);
      cell = last = is_walk ? near : random_cell();
    }
    std::array<std::uint32_t, 2> sums{};
    const auto ours = [&] {
      Accessor accessor(world_.snapshot());
      std::uint32_t total = 0;
      for (const Vec3i cell : cells) total += must(accessor.at(cell)).bits();
      sums[0] = total;
    };
    const auto times = median_times(kCellRounds, {ours, [&] { sums[1] = peer_.sum(cells); }});
    if (sums[0] != sums[1]) throw std::runtime_error("the accessors disagree");
    report(is_walk ? "A million reads along a random walk" : "A million random reads", times[0], times[1],
           is_walk ? 0 : 1, fmt::format("{:08x}", sums[0]));
  }

  /// Each round writes on top of the last, half of it air. OpenVDB must make a leaf for most new cells, and for none if
  /// each round `repeats` the cells with other values.
  void write_cells(bool repeats) {
    const std::vector<CellValue> first = random_writes(10'000);
    std::vector<double> own;
    std::vector<double> peer;
    std::vector<double> tiers;
    for (int round = 0; round < kCellRounds; ++round) {
      std::vector<CellValue> cells = random_writes(first.size());
      for (std::size_t i = 0; i < cells.size() && repeats; ++i) cells[i].cell = first[i].cell;
      own.push_back(time_of([&] {
        must(world_.write(cells));
        std::ignore = world_.snapshot();
      }));
      peer.push_back(time_of([&] { peer_.set(cells); }));
      tiers.push_back(time_of([&] { catch_up(); }));
    }
    report(repeats ? "10,000 writes to the same cells again" : "10,000 scattered writes", median(own), median(peer),
           0.1, contents());
    print_row({"Their tiers catching up", fmt::format("{:.2f}", median(tiers)), "", "", "", ""});
  }

  void write_singly() {
    const auto row = [&](const std::string& what, const std::function<void(std::span<const CellValue>)>& write) {
      std::vector<double> times;
      for (int round = 0; round < kCellRounds; ++round) {
        const std::vector<CellValue> cells = random_writes(1000);
        times.push_back(time_of([&] { write(cells); }));
        peer_.set(cells);
        catch_up();
      }
      print_row({what, fmt::format("{:.2f}", median(times)), "", "", "", contents()});
    };
    const auto edit_of = [](const CellValue& each) {
      const Box box{each.cell, each.cell};
      return each.value.is_air() ? Edit(Remove{box}) : Edit(Add{box, each.value.color()});
    };
    row("1,000 steps of `set`", [&](std::span<const CellValue> cells) {
      for (const auto& [cell, value] : cells) must(world_.set(cell, value));
    });
    row("1,000 steps of `apply`", [&](std::span<const CellValue> cells) {
      for (const CellValue& each : cells) must(world_.apply(edit_of(each)));
    });
    world_.set_history(false);
    row("1,000 steps of `set`, with the history off", [&](std::span<const CellValue> cells) {
      for (const auto& [cell, value] : cells) must(world_.set(cell, value));
    });
    world_.set_history(true);
    row("1,000 steps of `set`, and the tiers after each", [&](std::span<const CellValue> cells) {
      for (const auto& [cell, value] : cells) {
        must(world_.set(cell, value));
        catch_up();
      }
    });
  }

  void print_targets() const {
    for (const auto& [what, ratio, target] : targets_)
      print_at_least(what + ", against OpenVDB's speed", ratio, target);
  }

 private:
  Vec3i random_cell() {
    const auto bits = static_cast<int>(random_() >> 8);
    return kTerrainCube.min + (Vec3i(bits, bits >> 8, bits >> 16) & 255);
  }

  std::vector<CellValue> random_writes(std::size_t count) {
    std::vector<CellValue> cells(count);
    for (CellValue& each : cells) {
      const auto shade = static_cast<std::uint8_t>(random_() % 16);
      each = {random_cell(), shade < 8 ? Substance::air() : Substance::colored({200, shade, 0})};
    }
    return cells;
  }

  void catch_up() const {
    const Snapshot now = world_.snapshot();
    must(now.view().bounds(1));
  }

  /// Returns the hash of both grids, which must be equal.
  std::string contents() const {
    const Snapshot now = world_.snapshot();
    std::array<std::vector<Substance>, 2> values{theirs_, theirs_};
    must(now.view().read(kTerrainCube, values[0], {.order = ArrayOrder::zyx}));
    peer_.read(kTerrainCube, values[1]);
    if (values[0] != values[1]) throw std::runtime_error("the grids differ");
    return hash_of(std::as_bytes(std::span(values[0])));
  }

  void report(const std::string& what, double own, double peer, double target, const std::string& hash) {
    print_row({what, fmt::format("{:.2f}", own), fmt::format("{:.2f}", peer), fmt::format("{:.2f}", peer / own),
               target > 0 ? fmt::format("{}", target) : "", hash});
    if (target > 0) targets_.emplace_back(what, peer / own, target);
  }

  std::vector<Material> materials_;
  std::vector<Substance> ours_;
  std::vector<Substance> theirs_;
  World world_;
  OpenVdbStore peer_;
  std::mt19937 random_{1};
  std::vector<std::tuple<std::string, double, double>> targets_;
};

}  // namespace

void cells() {
  with_threads(1, [] {
    print_heading("256 x 256 x 256 cells of terrain, on one thread",
                  {"Job", "Cairn, ms", "OpenVDB, ms", "Cairn's speed", "Target", "Hash"});
    CellRace race;
    race.write_box(true);
    race.read_box();
    race.read_cells(false);
    race.read_cells(true);
    race.write_singly();
    race.write_box(false);
    race.write_cells(true);
    race.write_box(false);
    race.write_cells(false);
    race.print_targets();
  });
}

}  // namespace cairn::bench
