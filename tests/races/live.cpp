#include <thread>

#include "cairn/accessor.hpp"
#include "cairn/endless.hpp"
#include "edit/background_history.hpp"
#include "races/races.hpp"
#include "store/new_world.hpp"
#include "store/stored_history.hpp"
#include "support/results.hpp"
#include "support/temp_dir.hpp"

namespace cairn {
namespace {

constexpr Substance kLawn = Substance::colored({60, 150, 50});

/// Each step paints both of these, which are whole cells of tier 1, so any tier 1 that is stale would show it.
constexpr std::array kPaintedCorners{Vec3i(4, 40, 4), Vec3i(-60, 40, 4)};

class Lawn final : public TieredGenerator {
 public:
  std::string name() const override { return "lawn"; }
  Box bounds() const override { return {{-256, 0, -256}, {255, 63, 255}}; }

  Result<void> generate(ColumnWriter& column) const override {
    const Box& box = column.bounds();
    column.fill({box.min, {box.max.x, 15 >> column.tier(), box.max.z}}, kLawn);
    return {};
  }
};

void paint_step(World& world, int step) {
  const Substance paint = Substance::colored({static_cast<std::uint8_t>(15 * step), 0, 0});
  std::vector<CellValue> cells;
  for (const Vec3i corner : kPaintedCorners)
    for_each_cell({corner, corner + 1}, [&](Vec3i cell) { cells.push_back({cell, paint}); });
  must(world.write(cells));
}

void check_paint(const Snapshot& world) {
  const Substance paint = must(world.view().at(kPaintedCorners[0]));
  for (const Vec3i corner : kPaintedCorners) {
    if (must(Accessor(world).at(corner)) != paint) throw std::runtime_error("a snapshot mixes two steps");
    if (must(world.view().at(corner >> 1, 1)) != paint) throw std::runtime_error("a tier is stale");
  }
}

/// Reads a column that a background thread has just been asked to make.
void check_lawn(const Snapshot& world, int number) {
  const Vec3i cell(number % 16 * kChunkSize - 256, 15, number / 16 % 2 * kChunkSize - 256);
  must(world.view().prefetch({cell, cell + Vec3i(kChunkSize, 0, 0)}));
  if (must(world.view().at(cell)) != kLawn) throw std::runtime_error("generated ground is wrong");
}

void play_beside_readers(World world) {
  const auto read = [&](const std::stop_token& stop) {
    for (int number = 0; !stop.stop_requested(); ++number) {
      check_paint(world.snapshot());
      check_lawn(world.snapshot(), number);
      if (const SaveStatus status = world.save_status(); status.error || status.durable > status.made)
        throw std::runtime_error("saving has gone wrong");
      std::this_thread::sleep_for(std::chrono::microseconds(500));
    }
  };
  const std::array readers{std::jthread(read), std::jthread(read)};
  for (int step = 1; step <= 16; ++step) {
    // The last steps are saved together, and may still be waiting when the world closes.
    world.set_history(step <= 10);
    paint_step(world, step);
    if (step == 4) must(world.undo());
    if (step == 6) must(world.add_material({.user_data = 1}));
    if (step == 8) must(world.flush());
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
}

}  // namespace

void race_in_a_live_world() {
  race_threads = 4;  // Two threads then generate in the background.
  const TempDir folder;
  const auto path = folder / "w.cairn";
  const auto lawn = std::make_shared<const Lawn>();
  const Snapshot start = must(endless_world(lawn, {.max_memory = kLeastMaxMemory}));
  play_beside_readers(World(start));
  must(save_world(Internals::state(start), path, {}, {}));
  const auto opened = [&] { return must(stored_history(path, kLeastMaxMemory, kDefaultHistoryBytes, lawn)); };
  play_beside_readers(Internals::world(background_history(opened())));
  const Snapshot saved = opened()->snapshot();
  check_paint(saved);
  if (must(saved.view().at(kPaintedCorners[0])).color().r != 15 * 16) throw std::runtime_error("a step was lost");
}

}  // namespace cairn
