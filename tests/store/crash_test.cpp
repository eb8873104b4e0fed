#include <gmock/gmock.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <thread>

#include "store/faulty_disk.hpp"
#include "store/stored_file.hpp"
#include "support/program.hpp"

namespace cairn {
namespace {

constexpr Box kDig{{20, -8, -5}, {40, 40, 5}};

/// A world whose next step also trims the history and frees records.
class Crash : public StoredFile {
 protected:
  Crash() {
    World world = must(open(path, short_history()));
    for (int x = 0; x < 3; ++x) must(fill_step(world, {{x, 0, 0}, {x, 20, 0}}, kRedPaint));
    before = world_hash(world.snapshot());
    after = world_hash(Internals::snapshot(with_filled(Internals::state(world.snapshot()), kDig, {})));
  }

  static std::uint64_t recovered(const FaultyDisk::Image& image) {
    const TempDir other;
    for (const auto& [name, content] : image) other.write(name, content);
    const Verification found = must(verify(other / "w.cairn"));
    for (const Damage& damage : found.damage) ADD_FAILURE() << damage.message;
    return world_hash(must(open(other / "w.cairn")).snapshot());
  }

  std::vector<FaultyDisk::Image> images_during_step(FaultyDisk::Image& acknowledged) {
    std::vector<FaultyDisk::Image> images;
    std::mt19937 random(1);
    FaultyDisk disk;
    disk.before_each = [&] {
      for (const auto loss : {FaultyDisk::Loss::all, FaultyDisk::Loss::some, FaultyDisk::Loss::none}) {
        auto image = disk.after_power_loss(loss, random);
        if (std::ranges::count(images, image) == 0) images.push_back(std::move(image));
      }
      return SQLITE_OK;
    };
    World world = must(open(path, short_history()));
    must(fill_step(world, kDig, {}));
    acknowledged = disk.after_power_loss(FaultyDisk::Loss::all, random);
    return images;
  }

  static OpenOptions short_history() { return {.history_bytes = 1}; }
  std::uint64_t before = 0;
  std::uint64_t after = 0;
};

TEST_F(Crash, PowerLostAtEachWriteAndSyncLeavesTheOldWorldOrTheNew) {
  FaultyDisk::Image acknowledged;
  const auto images = images_during_step(acknowledged);
  EXPECT_GT(images.size(), 20);
  for (const auto& image : images) EXPECT_THAT(recovered(image), testing::AnyOf(before, after));
  EXPECT_EQ(recovered(acknowledged), after);
}

TEST_F(Crash, ReplacingACrashedWorldIgnoresItsJournal) {
  FaultyDisk::Image acknowledged;
  const auto images = images_during_step(acknowledged);
  const Hills other({{0, 0, 0}, {40, 40, 40}});
  must(create_world(folder / "clean.cairn", other));
  for (const bool with_world : {true, false}) {
    const TempDir place;
    for (const auto& [name, content] : images[images.size() - 2]) place.write(name, content);
    ASSERT_EQ(place.names().size(), 2);
    if (!with_world) std::filesystem::remove(place / "w.cairn");
    must(create_world(place / "w.cairn", other, {.overwrite = true}));
    EXPECT_THAT(place.names(), testing::ElementsAre("w.cairn"));
    EXPECT_TRUE(place.read("w.cairn") == folder.read("clean.cairn"));
  }
}

TEST_F(Crash, ADiskThatFillsAtEachWriteAndSyncGivesAnErrorAndAWholeWorld) {
  const std::string original = folder.read("w.cairn");
  for (int failing = 0;; ++failing) {
    folder.write("w.cairn", original);
    FaultyDisk disk;
    int count = 0;
    disk.before_each = [&] { return count++ >= failing ? SQLITE_FULL : SQLITE_OK; };
    World world = must(open(path, short_history()));
    const Result<void> step = fill_step(world, kDig, {});
    if (count <= failing) {
      EXPECT_GT(failing, 10);
      break;
    }
    disk.before_each = [] { return SQLITE_OK; };
    ASSERT_THAT(error_of(step), testing::EndsWith("w.cairn: cannot write it: the disk is full"));
    ASSERT_EQ(world_hash(world.snapshot()), before);
    ASSERT_THAT(hash_on_disk(), testing::AnyOf(before, after));
    must(fill_step(world, kDig, {}));
    ASSERT_EQ(hash_on_disk(), after);
  }
}

TEST_F(StoredFile, StepsThatTheCommandAcknowledgedSurviveAKill) {
  const TempDir scripts;
  std::string script;
  for (int step = 0; step < 400; ++step) script += fmt::format("add --box {0},100,0,{0},139,0 --color ff0000\n", step);
  const std::string script_path = scripts.write("steps.txt", script);
  const std::string original = folder.read("w.cairn");
  const std::uint64_t voxels = must(must(open(path)).snapshot().statistics()).voxels;
  std::mt19937 random(4);
  for (int round = 0; round < 12; ++round) {
    folder.write("w.cairn", original);
    std::array<int, 2> ends{};
    ASSERT_EQ(pipe(ends.data()), 0);
    const pid_t child = fork();
    ASSERT_GE(child, 0);
    if (child == 0) {
      dup2(ends[1], STDOUT_FILENO);
      execl(CAIRN_PROGRAM, "cairn", "edit", path.c_str(), "--script", script_path.c_str(), nullptr);
      _exit(127);
    }
    close(ends[1]);
    std::uint64_t acknowledged = 0;
    const std::uint64_t wanted = 1 + random() % 5;
    for (char letter = 0; read(ends[0], &letter, 1) == 1;) {
      if (letter != '\n' || ++acknowledged != wanted) continue;
      std::this_thread::sleep_for(std::chrono::microseconds(random() % 10'000));
      kill(child, SIGKILL);
    }
    close(ends[0]);
    waitpid(child, nullptr, 0);
    ASSERT_GE(acknowledged, wanted);
    const std::uint64_t added = must(must(open(path)).snapshot().statistics()).voxels - voxels;
    EXPECT_THAT(added, testing::AnyOf(40 * acknowledged, 40 * (acknowledged + 1)));
    EXPECT_THAT(must(verify(path)).damage, testing::IsEmpty());
    // SQLite leaves a journal that was cut short before it counted, until the next change.
    EXPECT_TRUE(must(must(open(path)).undo()));
    EXPECT_THAT(folder.names(), testing::ElementsAre("w.cairn"));
  }
}

TEST_F(StoredFile, AConversionThatIsKilledLeavesNothing) {
  EXPECT_EQ(run_cairn(folder, {"convert", "w.cairn", "copy.cairn"}, {.file_bytes = 50'000}).status, 128 + SIGXFSZ);
  EXPECT_THAT(folder.names(), testing::ElementsAre("w.cairn"));
}

}  // namespace
}  // namespace cairn
