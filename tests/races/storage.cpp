#include <thread>

#include "races/races.hpp"
#include "store/new_world.hpp"
#include "store/stored_history.hpp"
#include "support/results.hpp"
#include "support/temp_dir.hpp"
#include "world/chunk_draft.hpp"

namespace cairn {

namespace {

constexpr int kRow = 12;
constexpr int kSteps = 30;

/// Every chunk of a row holds the step's number, so a snapshot that mixed two steps would show it.
WorldState numbered(WorldState state, int step) {
  std::vector<PlacedChunk> chunks;
  for (int x = 0; x < kRow; ++x) {
    ChunkDraft draft;
    draft.set({0, 0, 0}, Voxel::colored({static_cast<std::uint8_t>(step), 0, 0}));
    chunks.push_back({{x, 0, 0}, draft.finish()});
  }
  state.tiers[0] = must(state.tiers[0].with(std::move(chunks)));
  return state;
}

void check_one_step(const Snapshot& snapshot) {
  const Index& index = Internals::state(snapshot).tiers[0];
  const Voxel first = must(index.chunk({0, 0, 0})).at({0, 0, 0});
  for (int x = 0; x < kRow; ++x) {
    const Slot slot = must(index.slot({x, 0, 0}));
    if (const StoredKey* key = std::get_if<StoredKey>(&slot.content)) {
      if (auto early = index.source()->try_chunk(*key)) must(std::move(*early));
    }
    if (must(index.load(slot)).at({0, 0, 0}) != first) throw std::runtime_error("a snapshot mixes two steps");
  }
}

void write_beside_readers(History& history, const std::function<void()>& also) {
  const auto reader = [](const std::function<void()>& read) {
    return std::jthread([read](const std::stop_token& stop) {
      for (; !stop.stop_requested(); std::this_thread::sleep_for(std::chrono::microseconds(200))) read();
    });
  };
  const auto read_own = [&] { check_one_step(history.snapshot()); };
  const std::array readers{reader(read_own), reader(read_own), reader(also)};
  for (int step = 1; step <= kSteps; ++step) {
    const WorldState state = numbered(Internals::state(must(history.begin())), step);
    history.show(step % 2 == 0 ? must(history.spill(state)) : state);
    must(history.commit(Internals::state(history.snapshot())));
    if (step % 3 == 0) must(history.undo());
  }
}

}  // namespace

void race_in_storage() {
  const TempDir folder;
  const auto path = folder / "w.cairn";
  const WorldState first = numbered({}, 0);
  write_beside_readers(*memory_history(Internals::snapshot(first), 1), [] {});
  must(save_world(first, path, {}, {}));
  const auto opened = [&] { return must(stored_history(path, kLeastMaxMemory, 1)); };
  write_beside_readers(*opened(), [&] { check_one_step(opened()->snapshot()); });
}

}  // namespace cairn
