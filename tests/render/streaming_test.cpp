#include <gmock/gmock.h>

#include <mutex>
#include <set>

#include "cairn/threads.hpp"
#include "lod/worlds.hpp"
#include "render/reference_caster.hpp"
#include "support/fake_source.hpp"
#include "support/results.hpp"

namespace cairn {
namespace {

/// A source whose background loads finish only when the test allows, in random order.
class SlowSource : public FakeSource {
 public:
  std::optional<Result<Chunk>> try_chunk(StoredKey key) override {
    return has_arrived({false, key}) ? std::optional(FakeSource::load_chunk(key)) : std::nullopt;
  }
  std::optional<Result<NodePtr>> try_node(StoredKey key) override {
    return has_arrived({true, key}) ? std::optional(FakeSource::load_node(key)) : std::nullopt;
  }
  Result<Chunk> load_chunk(StoredKey key) override {
    ++waits;
    return FakeSource::load_chunk(key);
  }

  void deliver_some(std::mt19937& random) {
    for (const Request& request : asked_) {
      if (random() % 2 == 0) arrived_.insert(request);
    }
  }

  std::atomic<int> waits = 0;

 private:
  using Request = std::pair<bool, StoredKey>;

  bool has_arrived(Request request) {
    const std::scoped_lock lock(mutex_);
    asked_.insert(request);
    return arrived_.contains(request);
  }

  std::mutex mutex_;
  std::set<Request> asked_;
  std::set<Request> arrived_;
};

/// Bumpy, speckled ground, 256 a side.
WorldState bumpy_ground() {
  VoxelModel model;
  std::mt19937 random(1);
  for_each_cell({{-128, 0, -128}, {127, 0, 127}}, [&](Vec3i cell) {
    const Voxel voxel = Voxel::from_bits(0xFF000000 | static_cast<std::uint32_t>(random() & 0x7F7F7F));
    model.set(cell, voxel);
    if (random() % 16 == 0) model.fill({cell, cell + Vec3i(0, random() % 9, 0)}, voxel);
  });
  return laddered(model);
}

constexpr Camera kOverGround{.eye = {0, 150, 40}, .target = {0, 0, 0}, .fov_degrees = 56};

TEST(Streaming, AStillImageIsTheSameWhateverTheCapAndATightOneLoadsChunksAgain) {
  const WorldState ground = bumpy_ground();
  const RenderOptions options{.size = {200, 200}, .camera = kOverGround, .depth = true, .sun = {1, 0.05, 0.3}};
  const Frame expected = draw_frame(Internals::snapshot(ground), options);
  int loads_with_room = 0;
  for (const std::uint64_t cap : {1 << 30, 1 << 20, 1 << 10}) {
    const auto source = std::make_shared<FakeSource>();
    WorldState stored = source->stored(ground);
    stored.memory_cap = cap;
    with_threads(3, [&] {
      const Frame frame = draw_frame(Internals::snapshot(stored), options);
      EXPECT_EQ(differing_pixels(frame, expected), 0) << cap;
      EXPECT_EQ(frame.pixels_by_tier, expected.pixels_by_tier);
    });
    EXPECT_GT(source->chunk_loads, loads_with_room) << cap;
    if (loads_with_room == 0) loads_with_room = source->chunk_loads;
  }
}

TEST(Streaming, FramesThatDoNotFitLoadOnlyPartOfTheViewAgain) {
  const WorldState ground = bumpy_ground();
  const RenderOptions options{.size = {200, 200}, .camera = kOverGround, .depth = true, .tier = 0};
  const Frame expected = draw_frame(Internals::snapshot(ground), options);
  // The cap rises until the view fits. This is the least share of the first frame's loads that a later one repeated.
  double least = 1;
  for (std::uint64_t cap = 1 << 20;; cap += cap / 8) {
    const auto source = std::make_shared<FakeSource>();
    WorldState stored = source->stored(ground);
    stored.memory_cap = cap;
    const Snapshot world = Internals::snapshot(stored);
    Renderer renderer;
    Frame frame;
    std::vector<int> loads;
    for (int number = 0; number < 4; ++number) {
      const int before = source->chunk_loads;
      with_threads(1, [&] { must(renderer.draw(world, options, frame)); });
      loads.push_back(source->chunk_loads - before);
      EXPECT_EQ(differing_pixels(frame, expected), 0);
    }
    if (loads.back() == 0) break;
    least = std::min(least, static_cast<double>(loads.back()) / loads.front());
  }
  EXPECT_LT(least, 0.6);
}

TEST(Streaming, WithLoadsDelayedAtRandomNoFrameWaitsOrHasAHoleAndTheLastIsExact) {
  const WorldState ground = bumpy_ground();
  const auto source = std::make_shared<SlowSource>();
  const Snapshot stored = Internals::snapshot(source->stored(ground));
  RenderOptions options{.size = {200, 200}, .camera = kOverGround, .depth = true};
  const Frame expected = draw_frame(Internals::snapshot(ground), options);

  options.wait_for_data = false;
  std::mt19937 random(2);
  Renderer renderer;
  Frame frame;
  must(renderer.draw(stored, options, frame));
  EXPECT_EQ(frame.pixels_by_tier.back(), 200 * 200);
  const int waits_for_coarsest = source->waits;
  EXPECT_LE(waits_for_coarsest, 8);
  int mixed_frames = 0;
  for (int frames = 0; !frame.complete; ++frames) {
    ASSERT_LT(frames, 200);
    source->deliver_some(random);
    must(renderer.draw(stored, options, frame));
    EXPECT_EQ(std::ranges::count(frame.depth.pixels, INFINITY), 0);
    if (std::ranges::max(frame.pixels_by_tier) < std::uint64_t{200} * 200) ++mixed_frames;
  }
  EXPECT_GT(mixed_frames, 3);
  EXPECT_EQ(source->waits, waits_for_coarsest);
  EXPECT_EQ(differing_pixels(frame, expected), 0);
}

TEST(Streaming, LamplightArrivesWithoutAFrameWaitingForIt) {
  VoxelModel model;
  model.fill({{-64, 0, -64}, {63, 0, 63}}, Voxel::colored({255, 255, 255}));
  // The lamp's chunk is out of view, so only its light asks for it.
  model.set({34, 3, 0}, model.add({.color = {255, 0, 0}, .emission = 50}));
  const WorldState state = laddered(model);
  const auto source = std::make_shared<SlowSource>();
  const Snapshot stored = Internals::snapshot(source->stored(state));
  RenderOptions options{.size = {32, 32}, .camera = Camera{.eye = {22, 12, 0}, .target = {22, 0, 0}}, .depth = true};
  const Frame expected = draw_frame(Internals::snapshot(state), options);
  ASSERT_GT(expected.image.at(31, 16).r, expected.image.at(31, 16).g);

  options.wait_for_data = false;
  std::mt19937 random(2);
  Renderer renderer;
  Frame frame;
  must(renderer.draw(stored, options, frame));
  const int waits_for_coarsest = source->waits;
  for (int frames = 0; !frame.complete; ++frames) {
    ASSERT_LT(frames, 200);
    source->deliver_some(random);
    must(renderer.draw(stored, options, frame));
  }
  EXPECT_EQ(source->waits, waits_for_coarsest);
  EXPECT_EQ(differing_pixels(frame, expected), 0);
}

TEST(Streaming, AFrameThatDoesNotWaitStaysCoarseRatherThanPassTheCap) {
  const auto source = std::make_shared<FakeSource>();
  WorldState stored = source->stored(bumpy_ground());
  stored.memory_cap = 400 << 10;
  const Frame frame = draw_frame(Internals::snapshot(stored),
                                 {.size = {200, 200}, .camera = kOverGround, .depth = true, .wait_for_data = false});
  EXPECT_FALSE(frame.complete);
  EXPECT_LT(frame.pixels_by_tier[0], 200 * 200);
  EXPECT_EQ(std::ranges::count(frame.depth.pixels, INFINITY), 0);
}

TEST(Streaming, AFrameOfALaterSnapshotLoadsNothingThatTheLastFrameHad) {
  const auto source = std::make_shared<FakeSource>();
  WorldState stored = source->stored(bumpy_ground());
  Renderer renderer;
  Frame frame;
  must(renderer.draw(Internals::snapshot(stored), {.size = {64, 64}}, frame));
  EXPECT_GT(source->chunk_loads.exchange(0), 0);
  // Each state of a file reaches the one source through an owner of its own.
  for (Index& tier : stored.tiers) tier = Index(tier.root(), {std::make_shared<int>(), source.get()});
  must(renderer.draw(Internals::snapshot(stored), {.size = {64, 64}}, frame));
  EXPECT_EQ(source->chunk_loads, 0);
}

}  // namespace
}  // namespace cairn
