#include <gmock/gmock.h>

#include <latch>
#include <random>

#include "cairn/cairn.hpp"
#include "store/faulty_disk.hpp"
#include "support/results.hpp"
#include "support/temp_dir.hpp"
#include "world/world_state.hpp"

namespace cairn {
namespace {

class BackgroundSaving : public testing::Test {
 protected:
  static constexpr Substance kPaint = Substance::colored({10, 20, 30});

  BackgroundSaving() { must(create_world(path, must(Terrain::create({.size = 96})))); }

  World opened(std::uint64_t cap = kDefaultMaxMemory) const {
    return must(open(path, {.max_memory = cap, .saving = Saving::background}));
  }

  /// Step N paints two cells that lie chunks apart.
  static void step(World& world, int number) {
    must(world.write(std::array<CellValue, 2>{{{{number, 300, 0}, kPaint}, {{number, 300, 90}, kPaint}}}));
  }

  /// Returns how many steps a file has, which must be whole, and the first ones.
  static int steps_in(const std::filesystem::path& file) {
    EXPECT_THAT(must(verify(file)).damage, testing::IsEmpty());
    Accessor cells(must(open(file)).snapshot());
    int count = 0;
    while (must(cells.at({count, 300, 0})) == kPaint) ++count;
    for (int x = 0; x < count + 50; ++x) EXPECT_EQ(must(cells.at({x, 300, 90})) == kPaint, x < count);
    return count;
  }

  TempDir folder;
  std::filesystem::path path = folder / "w.cairn";
};

TEST_F(BackgroundSaving, AStepReturnsWhileTheDiskIsStuckAndIsDurableOnlyLater) {
  FaultyDisk disk;
  std::latch unstuck(1);
  disk.before_each = [&] {
    unstuck.wait();
    return SQLITE_OK;
  };
  World world = opened();
  for (int number = 0; number < 5; ++number) step(world, number);
  EXPECT_EQ(must(Accessor(world.snapshot()).at({4, 300, 90})), kPaint);
  EXPECT_EQ(world.save_status().made, 5);
  EXPECT_EQ(world.save_status().durable, 0);
  unstuck.count_down();
  must(world.flush());
  EXPECT_EQ(world.save_status().durable, 5);
  EXPECT_TRUE(must(world.undo()));
  EXPECT_EQ(world.save_status().durable, 6);
  EXPECT_EQ(steps_in(path), 4);
}

TEST_F(BackgroundSaving, APowerCutKeepsEveryStepThatWasCalledDurable) {
  std::vector<std::pair<std::uint64_t, FaultyDisk::Image>> cuts;
  {
    FaultyDisk disk;
    std::mt19937 random(3);
    World world = opened();
    world.set_history(false);
    disk.before_each = [&] {
      if (random() % 8 == 0)
        cuts.emplace_back(world.save_status().durable, disk.after_power_loss(FaultyDisk::Loss::some, random));
      return SQLITE_OK;
    };
    for (int number = 0; number < 30; ++number) {
      step(world, number);
      if (number % 10 == 9) must(world.flush());
    }
  }
  EXPECT_GT(cuts.size(), 3);
  for (const auto& [durable, image] : cuts) {
    const TempDir other;
    for (const auto& [name, content] : image) other.write(name, content);
    EXPECT_GE(steps_in(other / "w.cairn"), durable);
  }
  EXPECT_EQ(steps_in(path), 30);
}

TEST_F(BackgroundSaving, AFullDiskIsReportedAndLosesNothing) {
  FaultyDisk disk;
  std::atomic<int> answer = SQLITE_FULL;
  disk.before_each = [&] { return answer.load(); };
  {
    World world = opened();
    step(world, 0);
    EXPECT_THAT(error_of(world.flush()), testing::HasSubstr("the disk is full"));
    EXPECT_TRUE(world.save_status().error);
    EXPECT_EQ(world.save_status().durable, 0);
    answer = SQLITE_OK;
    step(world, 1);
    must(world.flush());
    EXPECT_FALSE(world.save_status().error);
    step(world, 2);
  }
  EXPECT_EQ(steps_in(path), 3);
}

/// This is too large to wait in memory.
void write_noise(World& world) {
  const Box box{{0, 100, 0}, {95, 139, 95}};
  std::vector<Substance> noise(array_size(box));
  for (std::uint32_t i = 0; i < noise.size(); ++i) {
    const std::uint32_t bits = (i + 1) * 0x9E3779B1 >> 8;
    noise[i] = Substance::colored({static_cast<std::uint8_t>(bits), static_cast<std::uint8_t>(bits >> 8), 0});
  }
  must(world.write(box, noise));
}

void do_one_of(int kind, const Sphere& ball, int number, World& world) {
  if (kind == 0) must(world.undo());
  if (kind == 1) must(world.redo());
  if (kind == 2) must(world.stroke(Remove{ball}));
  if (kind == 3) must(world.apply(Add{ball, Material{.user_data = number}}));
  if (kind >= 4) must(world.apply(Remove{ball}));
  if (kind == 6) write_noise(world);
}

TEST_F(BackgroundSaving, RandomEditsUndosAndStrokesEqualThoseOfAWorldInMemory) {
  World twin(must(open(folder.write("twin.cairn", folder.read("w.cairn")))).snapshot());
  {
    World world = opened(kLeastMaxMemory);
    std::mt19937 random(7);
    const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
    for (int number = 0; number < 60; ++number) {
      const Sphere ball{Vec3d{below(96), 20 + below(40), below(96)}, static_cast<double>(below(9))};
      const int kind = number == 30 ? 6 : below(6);
      for (World* each : {&world, &twin}) do_one_of(kind, ball, number, *each);
      ASSERT_EQ(must(diff(twin.snapshot(), world.snapshot(), number % 3)), Difference{}) << number;
    }
    for (World* each : {&world, &twin}) must(each->end_stroke());
  }
  const Snapshot saved = must(open(path)).snapshot();
  for (int tier = 0; tier < 4; ++tier) EXPECT_EQ(must(diff(twin.snapshot(), saved, tier)), Difference{});
  EXPECT_THAT(must(verify(path)).damage, testing::IsEmpty());
}

TEST_F(BackgroundSaving, AStampsGameVersionIsSaved) {
  World model;
  must(model.set({0, 0, 0}, kPaint));
  WorldState state = Internals::state(model.snapshot());
  state.source.minecraft.data_version = 3700;
  must(opened().apply(Stamp{Internals::snapshot(state), {0, 300, 0}}));
  EXPECT_EQ(must(open(path)).snapshot().source().minecraft.data_version, 3700);
}

TEST_F(BackgroundSaving, AMaterialsValueHoldsAfterAStrokeThatSpilledIsCancelled) {
  World world = opened(kLeastMaxMemory);
  // This touches more chunks than a step may keep in memory.
  must(world.stroke(Add{Box{{0, 500, 0}, {1023, 500, 1023}}, Material{.user_data = 1}}));
  world.cancel_stroke();
  const Substance ore = must(world.add_material({.user_data = 2}));
  for (int x = 0; x < 2; ++x) {
    must(world.set({x, 300, 0}, ore));
    const Snapshot now = world.snapshot();
    EXPECT_EQ(must(now.view().material({x, 300, 0}))->user_data, 2);
  }
}

TEST_F(BackgroundSaving, SavedChunksLeaveMemory) {
  World world = opened();
  for (int number = 0; number < 20; ++number) must(world.set({32 * number, 300, 0}, kPaint));
  must(world.flush());
  must(world.set({0, 301, 0}, kPaint));
  const Snapshot now = world.snapshot();
  World in_memory(must(open(path)).snapshot());
  for (int number = 0; number < 20; ++number) must(in_memory.set({32 * number, 302, 0}, kPaint));
  EXPECT_LT(now.memory_bytes(), in_memory.snapshot().memory_bytes() / 2);
}

}  // namespace
}  // namespace cairn
